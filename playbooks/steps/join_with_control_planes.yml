---
- name: Share the certificates with the new control planes
  hosts: "{{ query('evenkeel.k8s.hosts', 'share') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Share the certificates with the new control planes
      block:
        - name: Upload the certificates
          evenkeel.k8s.join_credentials:
            kind: certificates
            config: "{{ evenkeel_cluster.api_config }}"
          delegate_to: "{{ evenkeel_cluster.api_host }}"
          register: _join_certificates
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}

- name: Join the new nodes
  ansible.builtin.import_playbook: join.yml
  vars: {join_stages: with_control_planes}

- name: Stop sharing the certificates
  hosts: "{{ query('evenkeel.k8s.hosts', 'unshare') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Stop sharing the certificates
      block:
        - name: Delete the shared certificates
          evenkeel.k8s.join_credentials:
            revoke: "{{ _join_certificates.objects }}"
          delegate_to: "{{ evenkeel_cluster.api_host }}"
          when: _join_certificates.objects is defined
      rescue:
        - name: Keep the failure for the summary
          evenkeel.k8s.failure: {halt: true}
