---
- name: Install the programs
  evenkeel.k8s.host:
    releases: "{{ evenkeel_node.releases }}"
    hold: "{{ [] if evenkeel_may_restart else evenkeel_node.held_releases }}"
    proxy: "{{ evenkeel_node.proxy }}"
    ca_file: "{{ evenkeel_node.ca_file }}"
