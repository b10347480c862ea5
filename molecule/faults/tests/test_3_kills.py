"""Two of the moments that `make chaos` draws many of."""

import lab
from checks.kills import Moment, kill_and_run_again


def test_a_power_cut_in_the_middle_of_init(new_lab):
    new_lab(1, 0, kube_version=lab.KUBE_VERSIONS[0])
    kill_and_run_again("cluster", Moment("Start the first control plane", 4, power_cut="cp1"))


def test_a_power_cut_in_the_middle_of_a_control_plane_join():
    lab.add("cp2")
    kill_and_run_again("cluster", Moment("Add the etcd member", 3, power_cut="cp2"))
