---
- name: Wait for the new kubelet's static pods
  evenkeel.k8s.kubeadm_upgrade:
    stage: settle
    config: []
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  when: evenkeel_node.control_plane

- name: Prove the pod network
  ansible.builtin.import_role: {name: evenkeel.k8s.proof, rolespec_validate: false}
  when: evenkeel_cluster.proves

- name: Put the node back in service
  evenkeel.k8s.drain:
    name: "{{ evenkeel_node.name }}"
    state: in_service
  delegate_to: "{{ evenkeel_node.peer }}"
