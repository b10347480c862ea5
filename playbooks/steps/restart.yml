---
- name: Restart what has changed, one node at a time
  hosts: "{{ query('evenkeel.k8s.hosts', 'restart') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  serial: 1
  vars:
    evenkeel_may_restart: true
  tasks:
    - name: Restart the node's services
      block:
        - name: Install a new runtime
          ansible.builtin.import_role: {name: evenkeel.k8s.host, tasks_from: programs}
          when: evenkeel_node.held_releases | length > 0

        - name: Apply the new settings
          ansible.builtin.import_tasks: tasks/services.yml

        - name: Wait for the node to be healthy
          ansible.builtin.import_role: {name: evenkeel.k8s.node, tasks_from: healthy}
          when: not ansible_check_mode
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

        - name: Leave the other nodes as they are
          ansible.builtin.meta: end_play
