"""Kills a run at a chosen moment, and checks that the next one converges."""

import time
from dataclasses import dataclass

import lab
from lab import Host, Playbook

from . import cluster


@dataclass(frozen=True)
class Moment:
    task: str
    seconds: float
    power_cut: str | None = None

    def __str__(self):
        return f"{self.seconds:.1f}s into {self.task}" + (f", cutting {self.power_cut}" if self.power_cut else "")


def kill_and_run_again(playbook, moment):
    run = Playbook(playbook).until(moment.task)
    time.sleep(moment.seconds)
    assert run.is_running, "the moment came after the run's end"
    if moment.power_cut:
        Host(moment.power_cut).stop()
    run.kill()
    if moment.power_cut:
        Host(moment.power_cut).start()
    authorities = {
        host.path("/etc/kubernetes/pki/ca.crt").read_text()
        for host in lab.nodes()
        if host.path("/var/lib/etcd/member").exists()
    }

    Playbook(playbook).succeeds()

    cluster.assert_whole()
    assert authorities <= {Host("cp1").path("/etc/kubernetes/pki/ca.crt").read_text()}, "a second cluster was made"
