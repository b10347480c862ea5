---
- name: Set up containerd
  ansible.builtin.import_role: {name: evenkeel.k8s.containerd, rolespec_validate: false}

- name: Set up the node's own load balancer
  ansible.builtin.import_role: {name: evenkeel.k8s.load_balancer, rolespec_validate: false}
  when: evenkeel_cluster.local_load_balancer

- name: Set up the kubelet
  ansible.builtin.import_role: {name: evenkeel.k8s.kubelet, rolespec_validate: false}
