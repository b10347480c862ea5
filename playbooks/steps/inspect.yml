---
- name: Observe the workers that answer
  hosts: "{{ query('evenkeel.k8s.hosts', 'answering') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Observe the host
      evenkeel.k8s.observe:

- name: Compare the cluster with the inventory
  ansible.builtin.import_playbook: plan.yml

- name: Look for pending restarts
  hosts: "{{ query('evenkeel.k8s.hosts', 'inspect') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  check_mode: true
  vars:
    evenkeel_may_restart: false
  tasks:
    - name: Look for pending restarts
      block:
        - name: Compare the services
          ansible.builtin.import_role: {name: evenkeel.k8s.services, rolespec_validate: false}

        - name: Compare the control plane
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, tasks_from: static_pods}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: false}
