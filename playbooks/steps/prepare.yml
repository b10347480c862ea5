---
- name: Check the ports between nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'ports') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Check the ports
      block:
        - name: Try the ports
          ansible.builtin.import_role: {name: evenkeel.k8s.preflight, rolespec_validate: false}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure:
            halt: "{{ hostvars.localhost._evenkeel_run.mode != 'scale' }}"

- name: Prepare the hosts
  hosts: "{{ query('evenkeel.k8s.hosts', 'prepare') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  vars:
    # A node that is in service restarts only in the one-at-a-time play.
    evenkeel_may_restart: "{{ not evenkeel_node.member }}"
  tasks:
    - name: Prepare the host
      block:
        - name: Set up the programs and the operating system
          ansible.builtin.import_role: {name: evenkeel.k8s.host, rolespec_validate: false}

        - name: Set up the services
          ansible.builtin.import_role: {name: evenkeel.k8s.services, rolespec_validate: false}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure:

- name: Get the images
  hosts: "{{ query('evenkeel.k8s.hosts', 'images') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Get the images
      block:
        - name: Pull or import them
          ansible.builtin.import_role: {name: evenkeel.k8s.images, rolespec_validate: false}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure:
