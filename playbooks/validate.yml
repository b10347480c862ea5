---
- name: Describe the cluster, or list every mistake in the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars:
    _evenkeel_validate: true
