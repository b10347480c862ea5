---
# Three control planes and two workers, behind the proxy and the load balancer.
ansible:
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_PROJECT_DIRECTORY}/.lab/inventory"]
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
