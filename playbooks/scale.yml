---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: scale}

- name: Ask the cluster who is new, and observe only those
  ansible.builtin.import_playbook: steps/observe.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Prepare the new workers
  ansible.builtin.import_playbook: steps/prepare.yml

- name: Forget the hosts that were wiped
  ansible.builtin.import_playbook: steps/forget.yml

- name: Join the new workers
  ansible.builtin.import_playbook: steps/join.yml

- name: Prove them
  ansible.builtin.import_playbook: steps/prove.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
