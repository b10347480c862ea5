---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: cluster}

- name: Observe the hosts
  ansible.builtin.import_playbook: steps/observe.yml

- name: Wake stopped control planes
  ansible.builtin.import_playbook: steps/revive.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Prepare the hosts
  ansible.builtin.import_playbook: steps/prepare.yml

- name: Compare the running control planes
  ansible.builtin.import_playbook: steps/compare.yml

- name: Restart what has changed
  ansible.builtin.import_playbook: steps/roll.yml
  vars:
    _evenkeel_roll: {title: Restart what has changed, stage: restart, act: restart}

- name: Store the cluster's changed settings
  ansible.builtin.import_playbook: steps/configure.yml

- name: Create the cluster
  ansible.builtin.import_playbook: steps/create.yml

- name: Install the pod network
  ansible.builtin.import_playbook: steps/network.yml

- name: Stop the etcd members that have lost their data
  ansible.builtin.import_playbook: steps/set_aside.yml

- name: Forget the hosts that were wiped
  ansible.builtin.import_playbook: steps/forget.yml

- name: Join the new nodes
  ansible.builtin.import_playbook: steps/join.yml
  vars: {join_stages: with_control_planes}

- name: Prove them
  ansible.builtin.import_playbook: steps/prove.yml

- name: Settle the cluster
  ansible.builtin.import_playbook: steps/settle.yml

- name: Label and taint the nodes
  ansible.builtin.import_playbook: steps/label.yml

- name: Release the Lease
  ansible.builtin.import_playbook: steps/release.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
