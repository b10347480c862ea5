---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml

- name: Find a healthy control plane
  ansible.builtin.import_playbook: steps/observe.yml
  vars: {_evenkeel_mode: backup}

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Take the backup
  ansible.builtin.import_playbook: steps/backup.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
