---
- name: Run containerd
  evenkeel.k8s.service:
    name: containerd
    version: "{{ evenkeel_node.versions.containerd }} with runc {{ evenkeel_node.versions.runc }}"
    files: "{{ containerd_files + evenkeel_node.containerd.registries }}"
    may_restart: "{{ evenkeel_may_restart }}"
    restart_pending: "{{ evenkeel_cluster.containerd_restart_pending or not evenkeel_node.member }}"
  vars:
    containerd_files:
      - path: /etc/systemd/system/containerd.service
        content: "{{ lookup('ansible.builtin.template', 'containerd.service.j2') }}"
      - path: /etc/containerd/config.toml
        content: "{{ evenkeel_node.containerd.config }}"
        mode: "0600"
      - path: /etc/containerd/proxy.env
        content: "{{ evenkeel_node.containerd.environment }}"
        without_members: "{{ evenkeel_node.containerd.environment_without_members }}"
        mode: "0600"
