---
- name: Let other runs have their turn
  hosts: "{{ query('evenkeel.k8s.hosts', 'release') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Release the Lease
      evenkeel.k8s.turn:
        holder: "{{ evenkeel_cluster.turn.holder }}"
        seconds: 0
      delegate_to: "{{ evenkeel_cluster.api_host }}"
      # It expires by itself.
      failed_when: false
