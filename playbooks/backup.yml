---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: backup}

- name: Find a healthy control plane
  ansible.builtin.import_playbook: steps/observe.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Take the backup
  ansible.builtin.import_playbook: steps/backup.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
