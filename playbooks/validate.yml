---
- name: Describe the cluster, or list every mistake in the inventory
  hosts: all:localhost
  serial: 1
  gather_facts: false
  become: false
  tasks:
    - name: Resolve the inventory
      evenkeel.k8s.resolve:
        mode: validate
        arguments: {report_file: "{{ report_file | default(none, true) }}"}
      delegate_to: localhost
      register: _evenkeel_resolved

    - name: Publish the report
      ansible.builtin.set_stats:
        data: "{{ _evenkeel_resolved.report }}"
        aggregate: false

    - name: Once is enough
      ansible.builtin.meta: end_play
