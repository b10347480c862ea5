---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars:
    _evenkeel_mode: status
    _evenkeel_arguments: {report_file: "{{ report_file | default(none, true) }}"}

- name: Observe the control planes
  ansible.builtin.import_playbook: steps/observe.yml

- name: Inspect the nodes
  ansible.builtin.import_playbook: steps/inspect.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml

- name: Give the verdict
  hosts: "{{ query('evenkeel.k8s.hosts', 'anchor') }}"
  gather_facts: false
  tasks:
    - name: Expect a healthy cluster
      ansible.builtin.assert:
        that: _evenkeel_summary.report.evenkeel_status_report.healthy
        fail_msg: The cluster needs attention. The list above says why.
        quiet: true
