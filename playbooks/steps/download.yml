---
- name: Download the new programs and images
  hosts: "{{ query('evenkeel.k8s.hosts', 'download') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  vars:
    evenkeel_may_restart: false
  tasks:
    - name: Download the new programs and images
      block:
        - name: Download the programs
          ansible.builtin.import_role: {name: evenkeel.k8s.host, tasks_from: programs}

        - name: Get the images
          ansible.builtin.import_role: {name: evenkeel.k8s.images, rolespec_validate: false}

        - name: Get the image of etcd's step
          evenkeel.k8s.images:
            config: "{{ evenkeel_node.static_pods.config }}"
          when: evenkeel_node.static_pods | length > 0 and evenkeel_node.image_archives | length == 0
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
