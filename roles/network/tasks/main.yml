---
- name: Get the maker's manifest and adapt it
  evenkeel.k8s.pod_network:
    proxy: "{{ evenkeel_node.proxy }}"
    ca_file: "{{ evenkeel_node.ca_file }}"
  register: _network_maker
  when: evenkeel_cluster.kube_network_plugin in ['calico', 'flannel']

- name: Apply the pod network's manifests
  evenkeel.k8s.manifests:
    objects: "{{ evenkeel_cluster.objects + _network_maker.objects | default([]) }}"
