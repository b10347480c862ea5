---
- name: Install the pod network
  hosts: "{{ query('evenkeel.k8s.hosts', 'network') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Install the pod network
      delegate_to: "{{ evenkeel_cluster.api_host }}"
      block:
        - name: Apply its manifests
          ansible.builtin.import_role: {name: evenkeel.k8s.network, rolespec_validate: false}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
