---
# The other checks need no task: the planner makes them on each host's observation.
- name: Reach the ports between the node and the control planes
  evenkeel.k8s.port_check:
    targets: "{{ item.targets }}"
  delegate_to: "{{ item.source }}"
  loop: "{{ evenkeel_node.port_checks }}"
  loop_control: {label: "{{ item.direction }}"}
