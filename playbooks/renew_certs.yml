---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: renew_certs}

- name: Observe the control planes
  ansible.builtin.import_playbook: steps/observe.yml

- name: Wait for control planes that are restarting
  ansible.builtin.import_playbook: steps/revive.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Renew the certificates
  ansible.builtin.import_playbook: steps/roll.yml
  vars:
    _evenkeel_roll: {title: Renew the certificates, stage: renew, act: static_pods}

- name: Bring the controller's kubeconfig up to date
  ansible.builtin.import_playbook: steps/settle.yml

- name: Release the Lease
  ansible.builtin.import_playbook: steps/release.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
