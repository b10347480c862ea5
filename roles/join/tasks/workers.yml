---
- name: Join the cluster
  evenkeel.k8s.kubeadm_join: {stage: start}
