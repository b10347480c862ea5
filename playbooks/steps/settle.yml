---
- name: Settle the cluster
  hosts: "{{ query('evenkeel.k8s.hosts', 'settle_cluster') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Settle the cluster
      block:
        - name: Have CoreDNS on two nodes
          evenkeel.k8s.dns_spread:
            timeout: "{{ evenkeel_cluster.node_wait_timeout }}"
          delegate_to: "{{ evenkeel_cluster.api_host }}"
          when: evenkeel_cluster.spreads_dns and not ansible_check_mode

        - name: Write the kubeconfig on the controller
          evenkeel.k8s.kubeconfig:
          delegate_to: "{{ evenkeel_cluster.api_host }}"
          when: evenkeel_cluster.kubeconfig_localhost
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
