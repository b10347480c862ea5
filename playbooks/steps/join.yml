---
- name: Join the new nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'join') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  # Each batch gets its own token, which cannot then expire in the queue.
  serial: 50
  tasks:
    - name: Join the node
      block:
        - name: Run kubeadm join
          ansible.builtin.import_role: {name: evenkeel.k8s.join, rolespec_validate: false}
      rescue:
        - name: Find the cause and save the logs
          evenkeel.k8s.failure: {ca_cert: "{{ evenkeel_ca_cert }}"}
