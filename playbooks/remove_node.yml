---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml

- name: Observe the control planes and the nodes that leave
  ansible.builtin.import_playbook: steps/observe.yml
  vars:
    _evenkeel_mode: remove_node
    _evenkeel_arguments: {node: "{{ node | default(none) }}"}

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Remove them
  ansible.builtin.import_playbook: steps/remove.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
