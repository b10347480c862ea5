---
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

- name: Join and prove the new nodes
  hosts: "{{ query('evenkeel.k8s.hosts', 'join') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  # Each host goes at its own pace, so a slow one holds up no other and no token waits for a fork.
  strategy: ansible.builtin.host_pinned
  tasks:
    - name: Bring the node in
      block:
        - name: Join the cluster
          ansible.builtin.import_role: {name: evenkeel.k8s.join}
          when: not evenkeel_node.founder

        - name: Prove the pod network
          ansible.builtin.import_role: {name: evenkeel.k8s.proof}
          when: evenkeel_cluster.proves

        - name: Admit the worker
          ansible.builtin.import_role: {name: evenkeel.k8s.node}
          when: not evenkeel_node.control_plane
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
