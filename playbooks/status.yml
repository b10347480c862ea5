---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml

- name: Observe the control planes
  ansible.builtin.import_playbook: steps/observe.yml
  vars:
    _evenkeel_mode: status
    _evenkeel_arguments: {report_file: "{{ report_file | default(none, true) }}"}

- name: Inspect the nodes
  ansible.builtin.import_playbook: steps/inspect.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
