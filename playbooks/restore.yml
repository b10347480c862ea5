---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: restore}

- name: Observe the hosts
  ansible.builtin.import_playbook: steps/observe.yml

- name: Verify the backup, and plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Get the confirmation
  ansible.builtin.import_playbook: steps/confirm.yml
  vars: {_evenkeel_confirmation: restore_confirmation}

- name: Prepare blank control planes
  ansible.builtin.import_playbook: steps/prepare.yml

- name: Restore the control planes
  ansible.builtin.import_playbook: steps/restore.yml

- name: Prove them
  ansible.builtin.import_playbook: steps/prove.yml

- name: Bring the controller's kubeconfig up to date
  ansible.builtin.import_playbook: steps/settle.yml

- name: Label and taint them
  ansible.builtin.import_playbook: steps/label.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
