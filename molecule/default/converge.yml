---
- name: Build the cluster
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
