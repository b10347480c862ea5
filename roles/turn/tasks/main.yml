---
- name: Hold the Lease
  evenkeel.k8s.turn:
    holder: "{{ evenkeel_cluster.turn.holder }}"
    abandoned_by: "{{ evenkeel_cluster.turn.abandoned_by }}"
    seconds: "{{ evenkeel_cluster.turn.seconds }}"
    spare: "{{ evenkeel_node.etcd_member | default(none) }}"
  delegate_to: "{{ evenkeel_node.peer | default(evenkeel_cluster.api_host) }}"
