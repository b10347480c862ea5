"""The collection from a git URL. `make test` installs it from its tarball."""

import lab
from checks import cluster
from checks.install import Installation


def test_cluster_and_scale(new_lab, tmp_path):
    new_lab(1, 0)
    installed = Installation(tmp_path)
    installed.from_git()
    installed.add_requirements()

    installed.playbook("evenkeel.k8s.cluster")
    lab.add("w1")
    installed.playbook("evenkeel.k8s.scale")

    cluster.assert_whole()
