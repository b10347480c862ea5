---
- name: Run the cluster playbook from a checkout
  ansible.builtin.import_playbook: playbooks/cluster.yml
