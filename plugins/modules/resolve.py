# GNU General Public License v3.0+ (see LICENSE)

DOCUMENTATION = r"""
module: resolve
short_description: Turn the inventory into one validated description of the cluster
description:
  - Internal. Runs on the controller, contacts no host, and fails with every mistake in the inventory at once.
  - Reads C(kube_control_plane) and C(kube_node) as children of C(k8s_cluster), and registers the secrets that it finds.
author: The evenkeel.k8s developers (!UNKNOWN)
options:
  mode: {description: The playbook whose run begins., type: str, required: true}
  arguments: {description: What only that playbook takes., type: dict, default: {}}
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""
