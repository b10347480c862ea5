---
- name: Stop the etcd members that have lost their data
  hosts: "{{ query('evenkeel.k8s.hosts', 'emptied') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Stop the etcd members that have lost their data
      block:
        - name: Stop etcd
          evenkeel.k8s.etcd_set_aside:
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
