---
- name: Get the images
  evenkeel.k8s.images:
    archives: "{{ evenkeel_node.image_archives }}"
    config: "{{ evenkeel_node.init_config }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  # A new worker's kubelet pulls its few images itself.
  when: evenkeel_node.image_archives | length > 0 or evenkeel_node.pulls_images
