---
- name: Take the node out of service
  ansible.builtin.import_role: {name: evenkeel.k8s.turn, tasks_from: out}

- name: Upgrade etcd
  evenkeel.k8s.control_plane:
    config: "{{ evenkeel_node.init_config }}"
    components: [etcd]
    may_restart: true
  when: evenkeel_node.control_plane and evenkeel_node.upgrade_config | length > 0

- name: Run kubeadm upgrade
  evenkeel.k8s.kubeadm_upgrade:
    config: "{{ evenkeel_node.upgrade_config }}"
    renew_with: "{{ evenkeel_node.init_config if evenkeel_node.control_plane else omit }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  when: evenkeel_node.upgrade_config | length > 0

- name: Renew the Lease
  ansible.builtin.import_role: {name: evenkeel.k8s.turn, rolespec_validate: false}

- name: Install the new kubelet and runtime
  ansible.builtin.import_role: {name: evenkeel.k8s.host, tasks_from: programs}

- name: Restart them
  ansible.builtin.import_role: {name: evenkeel.k8s.services, rolespec_validate: false}

- name: Run the user's hooks
  ansible.builtin.include_tasks: "{{ _evenkeel_hook }}"
  loop: "{{ evenkeel_node.post_upgrade_hooks }}"
  loop_control: {loop_var: _evenkeel_hook}

- name: Wait for the node to be healthy
  ansible.builtin.import_role: {name: evenkeel.k8s.node, tasks_from: healthy}

- name: Prove the node and put it back
  ansible.builtin.import_role: {name: evenkeel.k8s.turn, tasks_from: back}
