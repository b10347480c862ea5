"""The one loop behind every wait: short attempts, a long deadline, and the last answer in the failure."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ._errors import ClusterError, NotYetError

T = TypeVar("T")
LONGEST_BACKOFF = 15.0


@dataclass(frozen=True)
class Patience:
    timeout: float
    delay: float = 0.25
    retries: int | None = None
    successes: int = 1
    backoff: float = 1.0

    def pause_after(self, failures: int) -> float:
        grown = self.delay * self.backoff ** min(failures - 1, 32)
        return max(self.delay, min(grown, LONGEST_BACKOFF))


class SliceOverError(Exception):
    """Ends a module run in mid-wait, so that the controller can print what it waits for and call again."""


class Poller:
    """Runs waits. `progress` carries their budgets from one slice to the next."""

    def __init__(
        self,
        progress: dict[str, Any] | None = None,
        slice_seconds: float = math.inf,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.progress = {} if progress is None else progress
        self.seconds_left = math.inf
        self._clock = clock
        self._sleep = sleep
        self._slice_end = clock() + slice_seconds

    def until(self, what: str, attempt: Callable[[], T], patience: Patience) -> T:
        if self.progress.get(what, {"met": True})["met"]:
            self.progress[what] = {"started": self._clock(), "attempts": 0, "failures": 0, "met": False}
        wait = self.progress[what]
        deadline = wait["started"] + patience.timeout
        streak = 0
        while True:
            wait["attempts"] += 1
            self.seconds_left = max(deadline - self._clock(), 0)
            try:
                answer = attempt()
            except NotYetError as error:
                streak = 0
                # An attempt that the deadline cut short says less than the one before it.
                if self._clock() < deadline or not wait["failures"]:
                    wait.update(answer=str(error), details=error.details)
                wait["failures"] += 1
                self._pause(what, patience, deadline)
            else:
                streak += 1
                if streak >= patience.successes:
                    wait["met"] = True
                    return answer

    def tally(self, what: str) -> dict[str, Any]:
        wait = self.progress[what]
        return {"attempts": wait["attempts"], "elapsed": round(self._clock() - wait["started"], 3)}

    def _pause(self, what: str, patience: Patience, deadline: float) -> None:
        wait = self.progress[what]
        out_of_retries = patience.retries is not None and wait["failures"] > patience.retries
        if not out_of_retries:
            self._sleep(max(min(patience.pause_after(wait["failures"]), deadline - self._clock()), 0))
        tally = self.tally(what)
        story = f"waiting for {what} after {tally['elapsed']:.0f} s"
        if out_of_retries or self._clock() >= deadline:
            raise ClusterError(f"Gave up {story}: {wait['answer']}", **{**wait["details"], **tally})
        if self._clock() >= self._slice_end:
            raise SliceOverError(f"still {story}: {wait['answer']}")
