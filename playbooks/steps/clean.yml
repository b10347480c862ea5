---
- name: Clean the hosts
  hosts: "{{ query('evenkeel.k8s.hosts', 'reset') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Clean the hosts
      block:
        - name: Remove Kubernetes
          evenkeel.k8s.reset:
            pod_ranges: "{{ evenkeel_cluster.pod_ranges }}"
            storage_dir: "{{ evenkeel_node.storage_dir }}"
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: false}
