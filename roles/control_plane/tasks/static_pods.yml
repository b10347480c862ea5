---
- name: Set the control plane's flags and certificates
  evenkeel.k8s.control_plane:
    config: "{{ evenkeel_node.static_pods.config }}"
    components: "{{ evenkeel_node.static_pods.components }}"
    renew: "{{ evenkeel_node.static_pods.renew | default(false) }}"
    reissue: "{{ evenkeel_node.static_pods.reissue | default(false) }}"
    may_restart: "{{ evenkeel_may_restart }}"
  when: evenkeel_node.static_pods | length > 0
