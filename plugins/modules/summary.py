# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: summary
short_description: Print what the run did
description:
  - Internal, and runs on the controller. In check mode it prints what the run would do.
author: The evenkeel.k8s developers (!UNKNOWN)
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""
