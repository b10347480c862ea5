---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars:
    _evenkeel_mode: remove_node
    _evenkeel_arguments: {node: "{{ node | default(none) }}"}

- name: Observe the control planes and the nodes that leave
  ansible.builtin.import_playbook: steps/observe.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Remove them
  ansible.builtin.import_playbook: steps/remove.yml

- name: Release the Lease
  ansible.builtin.import_playbook: steps/release.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
