---
- name: Wait for the Node to be Ready
  evenkeel.k8s.node_wait:
    name: "{{ evenkeel_node.name }}"
    state: "{{ 'ready' if evenkeel_cluster.proves else 'registered' }}"
    timeout: "{{ evenkeel_cluster.node_wait_timeout }}"
  delegate_to: "{{ evenkeel_node.peer }}"
  when: not ansible_check_mode
