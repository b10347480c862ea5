---
- name: Begin as workers do
  ansible.builtin.import_tasks: workers.yml

- name: Add the etcd member, one host at a time
  evenkeel.k8s.kubeadm_join: {stage: etcd}
  throttle: 1
  when: evenkeel_node.control_plane

- name: Finish the control plane
  evenkeel.k8s.kubeadm_join: {stage: finish}
  when: evenkeel_node.control_plane
