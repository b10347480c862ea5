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

- name: Make way for the new nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'before_join') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Get the cluster ready
      block:
        - name: Clear stale entries and share the certificates
          ansible.builtin.import_role: {name: evenkeel.k8s.join, tasks_from: before}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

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

- name: Clean up after the joins
  hosts: "{{ query('evenkeel.k8s.hosts', 'after_join') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Clean up
      block:
        - name: Delete the shared certificates
          ansible.builtin.import_role: {name: evenkeel.k8s.join, tasks_from: after}
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
