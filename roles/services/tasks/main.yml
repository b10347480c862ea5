---
- name: Run containerd and the kubelet
  evenkeel.k8s.services:
    services: "{{ [services_containerd] + ([services_haproxy] if evenkeel_cluster.local_load_balancer else []) + [services_kubelet] }}"
    may_restart: "{{ evenkeel_may_restart }}"
