---
- name: Back up the cluster
  hosts: "{{ query('evenkeel.k8s.hosts', 'backup') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Back up the cluster
      block:
        - name: Write the backup
          evenkeel.k8s.backup:
          delegate_to: "{{ evenkeel_cluster.api_host }}"

        - name: Leave one on the other control planes
          evenkeel.k8s.backup:
          delegate_to: "{{ item }}"
          loop: "{{ evenkeel_cluster.backup.keep_on | reject('==', evenkeel_cluster.api_host) }}"
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
