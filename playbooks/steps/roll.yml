---
# The one way in which nodes are taken out of service. `_evenkeel_roll` names the stage and the file of tasks.
- name: Give the nodes their turns
  hosts: "{{ query('evenkeel.k8s.hosts', _evenkeel_roll.stage | default('')) }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  serial: "{{ evenkeel_cluster.batch_size | default(1) if _evenkeel_roll.stage | default('') == 'workers' else 1 }}"
  # A user's hook may lose a host in a way that no `rescue` sees.
  max_fail_percentage: 0
  vars:
    evenkeel_may_restart: true
  tasks:
    - name: Take the node's turn
      block:
        - name: Hold the Lease
          ansible.builtin.import_role: {name: evenkeel.k8s.turn, rolespec_validate: false}

        - name: Take the node out of service
          ansible.builtin.import_role: {name: evenkeel.k8s.turn, tasks_from: out}
          when: _evenkeel_roll.drains is defined

        - name: Change the node
          ansible.builtin.include_tasks: tasks/{{ _evenkeel_roll.act }}.yml

        - name: Run the user's hooks
          ansible.builtin.include_tasks: "{{ _evenkeel_hook }}"
          loop: "{{ evenkeel_node.post_upgrade_hooks if _evenkeel_roll.drains is defined else [] }}"
          loop_control: {loop_var: _evenkeel_hook}

        - name: Wait for the node to be healthy
          ansible.builtin.import_role: {name: evenkeel.k8s.node, tasks_from: healthy}
          when: not ansible_check_mode

        - name: Prove the node and put it back
          ansible.builtin.import_role: {name: evenkeel.k8s.turn, tasks_from: back}
          when: _evenkeel_roll.drains is defined
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

    - name: Leave the other nodes as they are
      ansible.builtin.meta: end_play
      when: query('evenkeel.k8s.hosts', 'halted') | length > 0
