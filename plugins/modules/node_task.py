# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: node_task
short_description: Run one of the collection's modules
description:
  - Internal, and no task of its own. It prints what a module waits for, and keeps its changes for the summary.
author: The evenkeel.k8s developers (!UNKNOWN)
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""
