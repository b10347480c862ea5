---
- name: Remove an earlier lab
  ansible.builtin.import_playbook: ../destroy.yml

- name: Boot the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run lab up
      ansible.builtin.command: lab up --control-planes 3 --workers 2
      changed_when: true
