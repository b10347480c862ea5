"""The Lease that lets one run at a time take nodes out of service."""

from __future__ import annotations

import calendar
import time

from ._api import Api
from ._errors import NotYetError
from ._task import Json

_LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
_NAME = "evenkeel-turn"
_PATH = f"{_LEASES}/{_NAME}"
_TIME = "%Y-%m-%dT%H:%M:%S"


def _seconds_left(spec: Json) -> float:
    if not spec.get("holderIdentity"):
        return 0
    renewed = calendar.timegm(time.strptime(spec["renewTime"][:19], _TIME))
    return float(renewed + spec["leaseDurationSeconds"] - time.time())


def holder(api: Api) -> str:
    spec = api.get(_PATH).get("spec", {})
    return spec["holderIdentity"] if _seconds_left(spec) > 0 else ""


def _replace(api: Api, lease: Json, spec: Json) -> None:
    # With the version, it fails if another run was quicker.
    api.patch(_PATH, {"metadata": {"resourceVersion": lease["metadata"]["resourceVersion"]}, "spec": spec})


def take(api: Api, identity: str, seconds: int, abandoned_by: str | None) -> None:
    lease = api.get(_PATH)
    held = lease.get("spec", {})
    if (left := _seconds_left(held)) > 0 and held["holderIdentity"] not in (identity, abandoned_by):
        raise NotYetError(f"it is held by {held['holderIdentity']}, and expires in {left:.0f} s unless renewed")
    now = time.strftime(f"{_TIME}.000000Z", time.gmtime())
    spec = {"holderIdentity": identity, "leaseDurationSeconds": seconds, "renewTime": now}
    if lease:
        _replace(api, lease, spec)
    else:
        api.create(_LEASES, {"metadata": {"name": _NAME}, "spec": spec})


def release(api: Api, identity: str) -> None:
    lease = api.get(_PATH)
    if lease.get("spec", {}).get("holderIdentity") == identity:
        _replace(api, lease, {"holderIdentity": None})
