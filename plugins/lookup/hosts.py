# GNU General Public License v3.0+ (see LICENSE)

DOCUMENTATION = r"""
name: hosts
short_description: The hosts that have work in one stage of a run
description:
  - Internal. Hosts that have failed are left out, and so are all once a failure has halted the run.
author: The evenkeel.k8s developers (!UNKNOWN)
options:
  _terms: {description: The stage., required: true}
"""

RETURN = r"""
_list: {description: Inventory names., type: list, elements: str}
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..plugin_utils.run.state import Run
lazy from ..plugin_utils.run.schedule import hosts_for


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        hostvars = variables.get("hostvars")
        # --syntax-check and --list-hosts ask before any task has run.
        if hostvars is None or "_evenkeel_inventory" not in hostvars.raw_get("localhost"):
            return []
        return hosts_for(Run(hostvars), terms[0])
