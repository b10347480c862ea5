---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml

- name: Observe the hosts
  ansible.builtin.import_playbook: steps/observe.yml
  vars: {_evenkeel_mode: cluster}

- name: Wake stopped control planes
  ansible.builtin.import_playbook: steps/revive.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Prepare the hosts
  ansible.builtin.import_playbook: steps/prepare.yml

- name: Restart what has changed
  ansible.builtin.import_playbook: steps/roll.yml
  vars: {_evenkeel_roll: {stage: restart, act: restart}}

- name: Store the cluster's changed settings
  ansible.builtin.import_playbook: steps/configure.yml

- name: Create the cluster
  ansible.builtin.import_playbook: steps/create.yml

- name: Install the pod network
  ansible.builtin.import_playbook: steps/network.yml

- name: Join the new nodes
  ansible.builtin.import_playbook: steps/join.yml

- name: Prove them
  ansible.builtin.import_playbook: steps/prove.yml

- name: Settle the cluster
  ansible.builtin.import_playbook: steps/settle.yml

- name: Label and taint the nodes
  ansible.builtin.import_playbook: steps/label.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
