"""Kills `cluster` and `scale` at 20 seeded moments. SEED=N draws others."""

import os
import random

import pytest

import lab
from checks import cluster
from checks.kills import Moment, kill_and_run_again
from lab import Host, Playbook

RANDOM = random.Random(int(os.environ.get("SEED", "1")))


def draw(*choices):
    """Each choice is a task, about how many seconds it lasts, and the host whose power is cut, if any."""
    return [Moment(task, RANDOM.uniform(0, seconds), host) for task, seconds, host in choices]


DURING_INIT = draw(
    ("Install the programs", 2, "cp1"),
    ("Get the images", 3, None),
    ("Start the first control plane", 3, None),
    ("Start the first control plane", 7, "cp1"),
    ("Finish the first control plane", 2, "cp1"),
    ("Apply the pod network's manifests", 1, None),
)
DURING_SCALE = draw(
    ("Install the programs", 2, None),
    ("Run containerd", 1, "w1"),
    ("Make a token", 0.7, None),
    ("join : Join the cluster", 1.5, None),
    ("join : Join the cluster", 2, "w1"),
    ("Start a probe pod", 1, None),
    ("Ask cluster DNS", 0.5, "w1"),
    ("Set the Node's labels", 0.3, None),
)
DURING_CONTROL_PLANE_JOIN = draw(
    ("Forget the hosts that were wiped", 1, None),
    ("join : Join the cluster", 2, "cp3"),
    ("Add the etcd member", 2, None),
    ("Add the etcd member", 4, "cp3"),
    ("Add the etcd member", 4, "cp1"),
    ("Finish the control plane", 3, "cp3"),
)


@pytest.mark.parametrize("moment", DURING_INIT, ids=str)
def test_init(new_lab, moment):
    new_lab(1, 0)
    kill_and_run_again("cluster", moment)


@pytest.fixture(scope="module")
def _one_control_plane(new_lab):
    new_lab(1, 0)
    Playbook("cluster").succeeds()
    lab.add("w1")


@pytest.mark.usefixtures("_one_control_plane")
@pytest.mark.parametrize("moment", DURING_SCALE, ids=str)
def test_scale(moment):
    cluster.remove_worker("w1")
    kill_and_run_again("scale", moment)


@pytest.fixture(scope="module")
def _three_control_planes(new_lab):
    new_lab(3, 0)
    Playbook("cluster").succeeds()


@pytest.mark.usefixtures("_three_control_planes")
@pytest.mark.parametrize("moment", DURING_CONTROL_PLANE_JOIN, ids=str)
def test_control_plane_join(moment):
    Host("cp3").wipe()
    kill_and_run_again("cluster", moment)
