---
- name: Run the scale playbook from a checkout
  ansible.builtin.import_playbook: playbooks/scale.yml
