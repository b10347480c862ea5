---
- name: Start the first control plane
  evenkeel.k8s.kubeadm_init:
    stage: start
    config: "{{ evenkeel_node.init_config }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  register: _control_plane_init

- name: Wait for the endpoint
  ansible.builtin.import_role: {name: evenkeel.k8s.join, tasks_from: endpoint}

# kube-proxy falls back to loopback if it starts before its Node exists.
- name: Wait for the Node to register
  ansible.builtin.import_role: {name: evenkeel.k8s.node, tasks_from: registered}

- name: Finish the first control plane
  evenkeel.k8s.kubeadm_init:
    stage: finish
    config: "{{ evenkeel_node.init_config }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
