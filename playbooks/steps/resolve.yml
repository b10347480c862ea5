---
# `hosts: localhost` would be skipped under --limit. One batch of one host costs less than `run_once` over all.
- name: Read the inventory
  hosts: all:localhost
  serial: 1
  gather_facts: false
  become: false
  tags: always
  tasks:
    - name: Resolve the inventory
      evenkeel.k8s.resolve:
        validate: "{{ _evenkeel_validate | default(false) }}"
        report_file: "{{ report_file | default(none, true) }}"
      delegate_to: localhost
      delegate_facts: true
      register: _evenkeel_resolved

    - name: Publish the report
      ansible.builtin.set_stats:
        data: "{{ _evenkeel_resolved.report }}"
        aggregate: false
      when: _evenkeel_resolved.report is defined

    - name: Skip the other hosts
      ansible.builtin.meta: end_play
