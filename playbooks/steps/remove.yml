---
- name: Remove the nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'remove') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Remove the nodes
      block:
        - name: Remove one node at a time
          ansible.builtin.include_tasks: tasks/remove.yml
          loop: "{{ evenkeel_cluster.leaving }}"
          loop_control: {loop_var: _evenkeel_leaving, label: "{{ _evenkeel_leaving.name }}"}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
