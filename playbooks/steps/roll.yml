---
# The one way in which nodes are taken out of service. `_evenkeel_roll` names the play, its stage and its file of tasks.
- name: "{{ _evenkeel_roll.title | default('Give the nodes their turns') }}"
  hosts: "{{ query('evenkeel.k8s.hosts', _evenkeel_roll.stage | default('')) }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  serial: "{{ _evenkeel_roll.batch_size | default(1) }}"
  # A user's hook may lose a host in a way that no `rescue` sees.
  max_fail_percentage: 0
  vars:
    evenkeel_may_restart: true
  tasks:
    - name: Take the node's turn
      block:
        - name: Hold the Lease
          ansible.builtin.import_role: {name: evenkeel.k8s.turn, rolespec_validate: false}

        - name: Change the node
          ansible.builtin.include_tasks: tasks/{{ _evenkeel_roll.act }}.yml
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

    - name: Leave the other nodes as they are
      ansible.builtin.meta: end_play
      when: query('evenkeel.k8s.hosts', 'halted') | length > 0
