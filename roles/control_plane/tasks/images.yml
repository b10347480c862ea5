---
- name: Pull the control plane's images
  evenkeel.k8s.images:
    config: "{{ evenkeel_node.init_config }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
