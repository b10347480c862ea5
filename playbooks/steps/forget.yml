---
- name: Forget the hosts that were wiped
  hosts: "{{ query('evenkeel.k8s.hosts', 'forget') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Forget the hosts that were wiped
      block:
        - name: Delete their Nodes and etcd members
          evenkeel.k8s.forget:
            nodes: "{{ evenkeel_cluster.stale_nodes }}"
            members: "{{ evenkeel_cluster.stale_members }}"
          delegate_to: "{{ evenkeel_cluster.api_host }}"
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
