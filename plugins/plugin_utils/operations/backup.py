"""`backup`."""

import os
from datetime import UTC, datetime
from pathlib import Path

from ..inventory.settings import Cluster
from ..run import drift, views
from ..run.plan import Plan
from ..run.state import Json
from ..run.survey import RefusedError
from .work import Request, Work, running_cluster


def backup_view(cluster: Cluster, plan: Plan, given: str | None) -> Json:
    """Where the backup goes, and what `restore` needs to know of the cluster when nothing else is left."""
    live, now = plan.found.live, datetime.now(UTC)
    version = drift.stored_version(live)
    path = Path(given or f"{cluster['artifacts_dir']}/backups").expanduser().absolute()
    if not given or given.endswith("/") or path.is_dir():
        path /= f"{cluster['cluster_name']}-{now:%Y%m%dT%H%M%SZ}-v{version}.tar"
    if os.path.lexists(path):
        raise RefusedError(f"{path} exists, and a backup never overwrites a file. Give another backup_file.")
    description = {
        "created": now.isoformat(timespec="seconds"),
        "kube_version": version,
        "ca_cert": plan.found.ca_cert,
        "kubeadm_config": live["kubeadm_config"],
        "record": live["record"],
        "nodes": sorted(live["nodes"]),
    }
    return {"path": str(path), "description": description, "keep_on": []}


def back_up(request: Request) -> Work:
    plan = running_cluster(request)
    backup = backup_view(request.cluster, plan, request.cluster["backup_file"])
    return Work(
        views.cluster_view(request.cluster, plan) | {"backup": backup},
        stages={} if request.check_mode else {"backup": [request.inventory["anchor"]]},
        intent=[f"Would write the backup {backup['path']}, from {plan.found.api_host.label}."],
    )
