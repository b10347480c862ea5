---
- name: Store the cluster's changed settings
  hosts: "{{ query('evenkeel.k8s.hosts', 'configure') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Store the cluster's changed settings
      block:
        - name: Store kubeadm's configuration
          evenkeel.k8s.cluster_config:
            config: "{{ evenkeel_cluster.api_config }}"
          delegate_to: "{{ evenkeel_cluster.api_host }}"
          when: evenkeel_cluster.stores_config

        - name: Hold the Lease
          ansible.builtin.import_role: {name: evenkeel.k8s.turn, rolespec_validate: false}
          when: evenkeel_cluster.kube_proxy | length > 0

        - name: Restart kube-proxy with its new settings, one node at a time
          evenkeel.k8s.kube_proxy:
            config: "{{ evenkeel_cluster.kube_proxy }}"
            nodes: "{{ evenkeel_cluster.kube_proxy_nodes }}"
          delegate_to: "{{ evenkeel_cluster.api_host }}"
          when: evenkeel_cluster.kube_proxy | length > 0
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
