---
- name: Create the cluster
  hosts: "{{ query('evenkeel.k8s.hosts', 'init') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Create the first control plane
      block:
        - name: Run kubeadm init
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, rolespec_validate: false}
      rescue:
        - name: Find the cause and save the logs
          evenkeel.k8s.failure: {ca_cert: ""}
