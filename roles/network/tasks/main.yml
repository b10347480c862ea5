---
- name: Apply the pod network's manifests
  evenkeel.k8s.manifests:
    objects: "{{ evenkeel_cluster.objects }}"
