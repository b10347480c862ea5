---
# The other checks need no task: the planner makes them on each host's observation.
- name: Reach the node from a control plane
  evenkeel.k8s.port_check:
    targets: "{{ evenkeel_node.ports.inbound }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"

- name: Reach the control planes from the node
  evenkeel.k8s.port_check:
    targets: "{{ evenkeel_node.ports.outbound }}"
  when: evenkeel_node.ports.outbound | length > 0
