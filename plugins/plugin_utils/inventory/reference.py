"""Prints docs/variables.md."""

import json
from collections.abc import Iterable

from . import no_proxy
from .kubespray import DONE_DIFFERENTLY, UNSUPPORTED, Unsupported
from .resolve import MAX_NODES
from .settings import CLUSTER_SETTINGS, NODE_SETTINGS, ClusterSettings, NodeSettings, Setting

COMMAND = f".venv/bin/python -m {__package__}.reference > docs/variables.md"


def _table(heading: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ("---",) * len(heading), *rows))


def _code(value: object) -> str:
    if isinstance(value, set):
        value = ",".join(sorted(value))
    return "" if value in (None, [], {}) else f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _settings(settings: dict[str, Setting]) -> str:
    rows = (
        (_code(name), _code(each.default), each.text + (f" Old name: `{each.old_name}`." if each.old_name else ""))
        for name, each in settings.items()
    )
    return _table(("Variable", "Default", "Meaning"), rows)


def _refusal(name: str, setting: Unsupported) -> tuple[str, ...]:
    scope = f" (with {setting.only_with_plugin})" if setting.only_with_plugin else ""
    return _code(name) + scope, _code(setting.harmless), setting.instead


def reference() -> str:
    return f"""\
<!-- Generated: {COMMAND} -->

# Variables

The inventory has two groups, `kube_control_plane` and `kube_node`; a host may be in both. Only `kube_version` is
required. Check an inventory, without contacting any host:

```sh
ansible-playbook -i INVENTORY evenkeel.k8s.validate -e report_file=report.json
```

It prints the cluster and the variables that are not read, or every mistake at once. `report_file` is optional, and
holds the same as JSON. The other playbooks run the same checks first.

## Values

- A null or empty value means unset.
- Booleans and numbers may be text: `"false"`, `no`, `off` and `0` are all false.
- A list may be text with commas. A list or mapping may be JSON text, as INI files and `-e` give it.
- Versions have three parts, with or without a leading `v`.
- Templates may use any inventory variable and the defaults below, but no facts. Tag text that holds `{{{{` with
  `!unsafe`.
- A proxy's password may be percent-encoded. Characters that a URL cannot hold are encoded for you.

## Cluster

{ClusterSettings.__doc__}

{_settings(CLUSTER_SETTINGS)}

## Node

{NodeSettings.__doc__}

{_settings(NODE_SETTINGS)}

## Proxy exemptions

The generated `no_proxy` holds loopback, the API endpoint, the pod and service ranges, `.svc`, the cluster's domain,
the names and addresses that the inventory gives for the control planes, and your own entries. It is put in the form
that most clients understand; `ansible-doc -t filter evenkeel.k8s.no_proxy` has the rules.

## Limits

| What | Limit |
| --- | --- |
| Nodes | {MAX_NODES:,}, as in Kubernetes. Each needs a share of the pod range, and the default range has 256. |
| `no_proxy` | {no_proxy.MAX_BYTES:,} bytes, the most that Linux takes for that environment variable. |

## Refused

The cluster's safety or shape would differ without these, so any value but the accepted one, or none, is a mistake.
So are an `access_ip` that differs from `ip`, and hosts in the group `etcd` that are not control planes.

{_table(("Variable", "Accepted", "Way out"), (_refusal(*each) for each in UNSUPPORTED.items()))}

## Done differently

These are accepted with any value, and have no effect.

{_table(("Variable", "What happens"), ((_code(name), text) for name, text in DONE_DIFFERENTLY.items()))}
"""


if __name__ == "__main__":
    print(reference(), end="")
