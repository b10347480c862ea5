---
- name: Forget the hosts that were wiped
  evenkeel.k8s.forget:
    nodes: "{{ evenkeel_cluster.stale_nodes }}"
    members: "{{ evenkeel_cluster.stale_members }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
  when: (evenkeel_cluster.stale_nodes + evenkeel_cluster.stale_members) | length > 0

- name: Share the certificates with the new control planes
  evenkeel.k8s.join_credentials:
    kind: certificates
    config: "{{ evenkeel_cluster.api_config }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
  register: _join_certificates
  when: evenkeel_cluster.shares_certificates
