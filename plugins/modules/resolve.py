"""Documentation of the action plugin of the same name."""

DOCUMENTATION = r"""
module: resolve
short_description: Turn the inventory into one validated description of the cluster
description:
  - Runs on the controller, contacts no host, and fails with every mistake in the inventory at once.
  - Reads C(kube_control_plane) and C(kube_node) as children of C(k8s_cluster), and registers the secrets that it finds.
  - Sets the fact C(_evenkeel_inventory), which is private to the collection. Every playbook of the collection starts
    with this action.
author: The evenkeel.k8s authors
options:
  validate:
    description: Print the description and the variables that are not read, and fail on ranges that overlap.
    type: bool
    default: false
  report_file:
    description: With O(validate), write the description to this file on the controller, as JSON.
    type: path
attributes:
  check_mode:
    description: It changes no host, so check mode makes no difference.
    support: full
"""

EXAMPLES = r"""
- name: Check the inventory
  evenkeel.k8s.resolve:
    validate: true
  run_once: true
"""
