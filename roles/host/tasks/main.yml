---
- name: Install the programs
  evenkeel.k8s.releases:
    releases: "{{ evenkeel_node.releases }}"
    proxy: "{{ evenkeel_node.proxy }}"
    ca_file: "{{ evenkeel_node.ca_file }}"

- name: Install the missing packages
  evenkeel.k8s.packages:
    names: "{{ evenkeel_node.packages.names }}"
    manager: "{{ evenkeel_node.packages.manager }}"
    proxy: "{{ evenkeel_node.packages.proxy }}"
  when: evenkeel_node.packages.names | length > 0

- name: Set the kernel's modules and sysctls
  evenkeel.k8s.kernel:
    modules: "{{ evenkeel_cluster.kernel.modules }}"
    sysctls: "{{ evenkeel_cluster.kernel.sysctls }}"
