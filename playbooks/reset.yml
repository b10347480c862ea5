---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: reset}

- name: Observe the hosts
  ansible.builtin.import_playbook: steps/observe.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Get the confirmation
  ansible.builtin.import_playbook: steps/confirm.yml
  vars: {_evenkeel_confirmation: reset_confirmation}

- name: Clean the hosts
  ansible.builtin.import_playbook: steps/clean.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
