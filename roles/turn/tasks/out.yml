---
- name: Run the user's hooks
  ansible.builtin.include_tasks: "{{ _turn_hook }}"
  loop: "{{ evenkeel_node.pre_upgrade_hooks }}"
  loop_control: {loop_var: _turn_hook}

- name: Renew the Lease
  ansible.builtin.import_tasks: main.yml
  when: evenkeel_node.pre_upgrade_hooks | length > 0

- name: Drain the node
  evenkeel.k8s.drain:
    name: "{{ evenkeel_node.name }}"
    state: drained
    timeout: "{{ evenkeel_cluster.drain_timeout }}"
  delegate_to: "{{ evenkeel_node.peer }}"
