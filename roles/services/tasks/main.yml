---
- name: Run containerd and the kubelet
  evenkeel.k8s.services:
    services: "{{ [services_containerd, services_haproxy, services_kubelet] | selectattr('name', 'in', evenkeel_node.services) }}"
    may_restart: "{{ evenkeel_may_restart }}"
