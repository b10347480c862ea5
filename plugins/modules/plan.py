# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: plan
short_description: Decide the work of a run
description:
  - Internal, and runs on the controller. It refuses, before anything changes, what would be unsafe.
author: The evenkeel.k8s developers (!UNKNOWN)
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""
