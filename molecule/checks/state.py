"""Objects that a backup must bring back."""

import lab

from . import cluster


def write(generation):
    """Changes an object, adds one and deletes those of other generations."""
    lab.kubectl("delete", "secrets", "--selector=generation", "--ignore-not-found")
    secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"password": f"p{generation}ü\n"}}
    cluster.apply(
        secret | {"metadata": {"name": f"only-{generation}", "labels": {"generation": generation}}},
        secret | {"metadata": {"name": "always"}},
    )


def read():
    listed = cluster.get("secrets,configmaps,services,serviceaccounts", "--namespace=default")["items"]
    return {each["metadata"]["uid"]: each for each in listed}


def revision():
    return int(cluster.get("lease", "-n", "kube-node-lease", "w1")["metadata"]["resourceVersion"])
