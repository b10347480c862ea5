---
- name: Remove the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run lab down
      ansible.builtin.command: lab down
      changed_when: true
