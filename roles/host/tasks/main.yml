---
- name: Install the programs
  ansible.builtin.import_tasks: programs.yml

- name: Install the missing packages
  evenkeel.k8s.packages:
    names: "{{ evenkeel_node.packages.names }}"
    manager: "{{ evenkeel_node.packages.manager }}"
    proxy: "{{ evenkeel_node.packages.proxy }}"
  when: evenkeel_node.packages.names | length > 0

- name: Set the kernel's modules and sysctls
  evenkeel.k8s.kernel:
    modules: "{{ evenkeel_node.kernel.modules }}"
    sysctls: "{{ evenkeel_node.kernel.sysctls }}"
