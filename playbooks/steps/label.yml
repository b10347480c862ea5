---
- name: Label and taint the nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'settle') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Label and taint the node
      block:
        - name: Set its labels and taints
          ansible.builtin.import_role: {name: evenkeel.k8s.node, rolespec_validate: false}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure:
