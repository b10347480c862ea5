---
- name: Get the confirmation
  hosts: "{{ query('evenkeel.k8s.hosts', 'confirm') }}"
  gather_facts: false
  vars_files: [vars/run.yml]
  vars:
    _evenkeel_given: "{{ lookup('ansible.builtin.vars', _evenkeel_confirmation, default='') | string | trim | lower }}"
  tasks:
    - name: Ask
      ansible.builtin.pause:
        prompt: "{{ evenkeel_cluster.question }} Type yes to go on"
      register: _evenkeel_asked
      when: _evenkeel_given == ''

    - name: Stop without it
      ansible.builtin.fail:
        msg: "{{ evenkeel_cluster.question }} Nothing was changed. To go on, add -e {{ _evenkeel_confirmation }}=yes"
      when: _evenkeel_asked.user_input | default(_evenkeel_given) | trim | lower not in ['yes', 'true']
