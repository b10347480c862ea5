---
- name: Prove the new nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'prove') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Prove and admit the node
      block:
        - name: Prove the pod network
          ansible.builtin.import_role: {name: evenkeel.k8s.proof, rolespec_validate: false}
          when: evenkeel_cluster.proves

        - name: Admit the worker
          ansible.builtin.import_role: {name: evenkeel.k8s.node, rolespec_validate: false}
          when: not evenkeel_node.control_plane
      rescue:
        - name: Find the cause and save the logs
          evenkeel.k8s.failure: {ca_cert: "{{ evenkeel_ca_cert }}"}
