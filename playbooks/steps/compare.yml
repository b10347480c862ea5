---
- name: Compare the running control planes with the inventory
  hosts: "{{ query('evenkeel.k8s.hosts', 'static_pods') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  vars:
    evenkeel_may_restart: false
  tasks:
    - name: Compare the running control planes with the inventory
      block:
        - name: Note what needs a restart
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, tasks_from: static_pods}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure:
