---
- name: Build the restored etcd data
  hosts: "{{ query('evenkeel.k8s.hosts', 'restore') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Build the restored etcd data
      block:
        - name: Unpack the backup
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, tasks_from: restore}
          vars: {control_plane_stage: unpack}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

- name: Stop the old control plane
  hosts: "{{ query('evenkeel.k8s.hosts', 'restore') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Stop the old control plane
      block:
        - name: Stop the static pods
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, tasks_from: restore}
          vars: {control_plane_stage: stop}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

- name: Start the restored control plane
  hosts: "{{ query('evenkeel.k8s.hosts', 'restore') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Start the restored control plane
      block:
        - name: Start the static pods
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, tasks_from: restore}
          vars: {control_plane_stage: start}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true, ca_cert: ""}
