---
- name: Wait for the Node to register
  evenkeel.k8s.node_wait:
    name: "{{ evenkeel_node.name }}"
    state: registered
    timeout: "{{ evenkeel_cluster.node_wait_timeout }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
