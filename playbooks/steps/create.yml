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
          ansible.builtin.import_role: {name: evenkeel.k8s.control_plane}
      rescue:
        - name: Find the cause and save the logs
          evenkeel.k8s.failure: {ca_cert: ""}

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
          ansible.builtin.import_role: {name: evenkeel.k8s.network}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
