---
- name: Ask the control planes
  hosts: "{{ query('evenkeel.k8s.hosts', 'surveyor') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Observe a control plane
      evenkeel.k8s.observe:
      delegate_to: "{{ item }}"
      delegate_facts: true
      loop: "{{ query('evenkeel.k8s.hosts', 'survey') }}"
      loop_control:
        break_when: _evenkeel_asked.enough
      register: _evenkeel_asked

- name: Observe the hosts
  hosts: "{{ query('evenkeel.k8s.hosts', 'observe') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Observe the host
      evenkeel.k8s.observe:
