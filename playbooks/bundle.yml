---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: bundle}

- name: Write the bundle
  hosts: "{{ query('evenkeel.k8s.hosts', 'anchor') }}"
  gather_facts: false
  tasks:
    - name: Gather the programs, images and manifests
      evenkeel.k8s.bundle:
