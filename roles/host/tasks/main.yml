---
- name: Install the programs
  ansible.builtin.import_tasks: programs.yml

- name: Set up the operating system
  evenkeel.k8s.system:
    packages: "{{ evenkeel_node.system.packages }}"
    modules: "{{ evenkeel_node.system.modules }}"
    sysctls: "{{ evenkeel_node.system.sysctls }}"
    unmanaged_interfaces: "{{ evenkeel_node.system.unmanaged_interfaces }}"
    selinux_booleans: "{{ evenkeel_node.system.selinux_booleans }}"
