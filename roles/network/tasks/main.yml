---
- name: Gather the pod network's manifests
  evenkeel.k8s.pod_network:
    proxy: "{{ evenkeel_node.proxy }}"
    ca_file: "{{ evenkeel_node.ca_file }}"
  register: _network_manifests

- name: Apply the pod network's manifests
  evenkeel.k8s.manifests:
    objects: "{{ _network_manifests.objects }}"
