# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: services
short_description: Keep systemd services running with exactly these files
description:
  - Internal. Each process carries a digest of its files, so a restart that a killed run owed is still made by the next.
  - If a service does not come back from a restart, its previous files are put back.
  - Files from an earlier run that are no longer listed are removed.
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  services:
    description: In the order in which they start. The first that fails ends the task.
    type: list
    elements: dict
    required: true
    suboptions:
      name: {description: "The unit, without C(.service).", type: str, required: true}
      files:
        description: The unit file and the service's configuration.
        type: list
        elements: dict
        required: true
        suboptions:
          path: {description: Where it goes., type: str, required: true}
          content: {description: Its text. Empty means absent., type: str, required: true}
          mode: {description: Its permissions., type: str, default: "0644"}
          effect:
            description: What makes a change take effect.
            type: str
            choices: [restart, reload, none]
            default: restart
          without_members: {description: Its text with the cluster's members left out., type: str}
      version: {description: The program's version. A change needs a restart., type: str}
      start: {description: Whether to start it if it is stopped., type: bool, default: true}
      restart_pending: {description: Restart also for a change of membership alone., type: bool, default: false}
      health_url: {description: Must answer after a start., type: str}
  may_restart: {description: "If not, a change that needs a restart is only reported.", type: bool, default: false}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils._service import Service
from ..module_utils._task import Task, run_module


def converge(task: Task) -> None:
    for wanted in task.params["services"]:
        task.note_done("the services so far")
        Service(task, wanted["name"], wanted["health_url"]).converge(
            wanted["files"],
            wanted["version"],
            start=wanted["start"],
            restart_pending=wanted["restart_pending"],
            may_restart=task.params["may_restart"],
        )


def main() -> None:
    file_options = {
        "path": {"type": "str", "required": True},
        "content": {"type": "str", "required": True},
        "mode": {"type": "str", "default": "0644"},
        "effect": {"type": "str", "choices": ["restart", "reload", "none"], "default": "restart"},
        "without_members": {"type": "str"},
    }
    service_options = {
        "name": {"type": "str", "required": True},
        "files": {"type": "list", "elements": "dict", "required": True, "options": file_options},
        "version": {"type": "str"},
        "start": {"type": "bool", "default": True},
        "restart_pending": {"type": "bool", "default": False},
        "health_url": {"type": "str"},
    }
    options = {
        "services": {"type": "list", "elements": "dict", "required": True, "options": service_options},
        "may_restart": {"type": "bool", "default": False},
    }
    run_module(converge, options)


if __name__ == "__main__":
    main()
