---
- name: Set the Node's labels and taints
  evenkeel.k8s.node_settings:
    name: "{{ evenkeel_node.name }}"
    labels: "{{ evenkeel_node.settings.labels }}"
    taints: "{{ evenkeel_node.settings.taints }}"
    annotations: "{{ evenkeel_node.settings.annotations }}"
    timeout: "{{ evenkeel_cluster.node_wait_timeout }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
