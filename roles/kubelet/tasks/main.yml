---
- name: Run the kubelet
  evenkeel.k8s.service:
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
    may_restart: "{{ evenkeel_may_restart }}"
    health_url: "{{ 'http://127.0.0.1:10248/healthz' if evenkeel_node.member else omit }}"
