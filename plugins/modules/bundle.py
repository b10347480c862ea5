# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: bundle
short_description: Write a bundle for sites with no internet
description:
  - Internal, and runs on the controller. It contacts no node.
author: The evenkeel.k8s developers (!UNKNOWN)
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""
