---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml

- name: Observe the hosts
  ansible.builtin.import_playbook: steps/observe.yml
  vars: {_evenkeel_mode: cluster}

- name: Wake stopped control planes
  ansible.builtin.import_playbook: steps/revive.yml

- name: Plan, and prepare the hosts
  ansible.builtin.import_playbook: steps/prepare.yml

- name: Restart what has changed
  ansible.builtin.import_playbook: steps/restart.yml

- name: Create the cluster and its pod network
  ansible.builtin.import_playbook: steps/create.yml

- name: Join and prove the new nodes
  ansible.builtin.import_playbook: steps/join.yml

- name: Settle the cluster
  ansible.builtin.import_playbook: steps/settle.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
