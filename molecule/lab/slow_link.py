"""An SSH ProxyCommand that delays each direction, for a kernel without netem: slow_link.py SECONDS COMMAND..."""

import os
import queue
import subprocess
import sys
import threading
import time


def relay(source: int, target: int, delay: float) -> None:
    in_flight: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def receive() -> None:
        while data := os.read(source, 1 << 16):
            in_flight.put((time.monotonic() + delay, data))
        in_flight.put((0, b""))

    threading.Thread(target=receive, daemon=True).start()
    with open(target, "wb") as stream:
        while (packet := in_flight.get())[1]:
            time.sleep(max(packet[0] - time.monotonic(), 0))
            stream.write(packet[1])
            stream.flush()


def main(round_trip: str, *command: str) -> None:
    (from_us, to_peer), (from_peer, to_us) = os.pipe(), os.pipe()
    peer = subprocess.Popen(command, stdin=from_us, stdout=to_us)
    os.close(to_us)
    threading.Thread(target=relay, args=(from_peer, 1, float(round_trip) / 2), daemon=True).start()
    relay(0, to_peer, float(round_trip) / 2)
    peer.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
