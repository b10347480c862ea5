---
- name: Run kubeadm upgrade
  evenkeel.k8s.kubeadm_upgrade:
    config: "{{ evenkeel_node.upgrade_config }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  when: evenkeel_node.upgrade_config | length > 0

- name: Renew the Lease
  ansible.builtin.import_role: {name: evenkeel.k8s.turn, rolespec_validate: false}

- name: Install the new kubelet and runtime
  ansible.builtin.import_role: {name: evenkeel.k8s.host, tasks_from: programs}

- name: Restart them
  ansible.builtin.import_tasks: services.yml
