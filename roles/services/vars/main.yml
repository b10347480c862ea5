---
services_containerd:
  name: containerd
  version: "{{ evenkeel_node.versions.containerd }} with runc {{ evenkeel_node.versions.runc }}"
  files: "{{ services_containerd_files + evenkeel_node.containerd.registries }}"
  restart_pending: "{{ evenkeel_cluster.containerd_restart_pending or not evenkeel_node.member }}"

services_containerd_files:
  - path: /etc/systemd/system/containerd.service
    content: "{{ lookup('ansible.builtin.template', 'containerd.service.j2') }}"
  - path: /etc/containerd/config.toml
    content: "{{ evenkeel_node.containerd.config }}"
    mode: "0600"
  - path: /etc/containerd/proxy.env
    content: "{{ evenkeel_node.containerd.environment }}"
    without_members: "{{ evenkeel_node.containerd.environment_without_members }}"
    mode: "0600"

services_haproxy:
  name: evenkeel-haproxy
  files:
    - path: /etc/systemd/system/evenkeel-haproxy.service
      content: "{{ lookup('ansible.builtin.template', 'haproxy.service.j2') }}"
    - path: /etc/evenkeel/haproxy.cfg
      content: "{{ lookup('ansible.builtin.template', 'haproxy.cfg.j2') }}"
      effect: reload

services_kubelet:
  name: kubelet
  version: "{{ evenkeel_node.versions.kubelet }}"
  files:
    - path: /etc/systemd/system/kubelet.service
      content: "{{ lookup('ansible.builtin.template', 'kubelet.service.j2') }}"
    # A drop-in can differ between nodes, and kubeadm does not overwrite it.
    - path: /etc/evenkeel/kubelet.conf.d/50-evenkeel.conf
      content: "{{ evenkeel_node.kubelet_config }}"
      mode: "0600"
  # On a new node, kubeadm starts it.
  start: "{{ evenkeel_node.member }}"
  health_url: "{{ 'http://127.0.0.1:10248/healthz' if evenkeel_node.member else none }}"
