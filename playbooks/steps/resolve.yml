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
        mode: "{{ _evenkeel_mode }}"
        arguments: "{{ _evenkeel_arguments | default({}) }}"
      delegate_to: localhost
      delegate_facts: true

    - name: Once is enough
      ansible.builtin.meta: end_play
