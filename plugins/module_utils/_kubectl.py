"""kubectl, for the one thing that needs its knowledge of every kind: applying manifests."""

from __future__ import annotations

import json
import re

from ._commands import attempt
from ._errors import ClusterError, NotYetError
from ._paths import ADMIN_CONF, RUN
from ._task import Json

_APPLY = ("apply", "--server-side", "--force-conflicts", "--field-manager=evenkeel")
_BOOKKEEPING = ("managedFields", "resourceVersion", "generation")
_INVALID = re.compile(r"is invalid|field not declared in schema|failed to create typed patch|error validating")


def _name(resource: Json) -> str:
    return f"{resource['kind']}/{resource['metadata']['name']}"


def _comparable(resource: Json) -> Json:
    metadata = {key: value for key, value in resource["metadata"].items() if key not in _BOOKKEEPING}
    return {**resource, "metadata": metadata, "status": None}


class Kubectl:
    def __init__(self, server: str) -> None:
        self._command = ["kubectl", f"--kubeconfig={ADMIN_CONF}", f"--server={server}", f"--cache-dir={RUN}/kubectl"]

    def outdated(self, objects: list[Json]) -> list[str]:
        """The names of the objects that applying would change."""
        try:
            live = self._run(objects, "get")
        except NotYetError as error:
            if not re.search(r"NotFound|no matches for kind", str(error)):
                raise
            return [_name(each) for each in objects]
        applied = self._run(objects, *_APPLY, "--dry-run=server")
        return [_name(after) for before, after in zip(live, applied) if _comparable(before) != _comparable(after)]

    def apply(self, objects: list[Json]) -> None:
        self._run(objects, *_APPLY)

    def _run(self, objects: list[Json], *arguments: str) -> list[Json]:
        listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        done = attempt([*self._command, "--request-timeout=30s", *arguments, "--filename=-", "--output=json"], listing)
        if done.returncode:
            message = done.stderr.strip()[:1500]
            raise (ClusterError if _INVALID.search(message) and "openapi" not in message else NotYetError)(message)
        answer = json.loads(done.stdout)
        return list(answer.get("items", [answer]))
