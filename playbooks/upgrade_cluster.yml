---
- name: Read the inventory
  ansible.builtin.import_playbook: steps/resolve.yml
  vars: {_evenkeel_mode: upgrade_cluster}

- name: Observe the hosts
  ansible.builtin.import_playbook: steps/observe.yml

- name: Wait for control planes that are restarting
  ansible.builtin.import_playbook: steps/revive.yml

- name: Plan
  ansible.builtin.import_playbook: steps/plan.yml

- name: Download everything
  ansible.builtin.import_playbook: steps/download.yml

- name: Take a backup
  ansible.builtin.import_playbook: steps/backup.yml

- name: Step etcd to a release that may be upgraded
  ansible.builtin.import_playbook: steps/roll.yml
  vars:
    _evenkeel_roll: {title: Step etcd, stage: etcd_step, act: static_pods}

- name: Store a changed tag of etcd
  ansible.builtin.import_playbook: steps/configure.yml

- name: Upgrade the control planes
  ansible.builtin.import_playbook: steps/roll.yml
  vars:
    _evenkeel_roll: {title: Upgrade the control planes, stage: control_planes, act: upgrade}

- name: Upgrade the pod network
  ansible.builtin.import_playbook: steps/network.yml

- name: Upgrade the workers
  ansible.builtin.import_playbook: steps/roll.yml
  vars:
    _evenkeel_roll:
      title: Upgrade the workers
      stage: workers
      act: upgrade
      batch_size: "{{ evenkeel_cluster.batch_size | default(1) }}"

- name: Bring the controller's kubeconfig up to date
  ansible.builtin.import_playbook: steps/settle.yml

- name: Release the Lease
  ansible.builtin.import_playbook: steps/release.yml

- name: Report
  ansible.builtin.import_playbook: steps/report.yml
