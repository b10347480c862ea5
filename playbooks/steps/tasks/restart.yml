---
- name: Install a new runtime
  ansible.builtin.import_role: {name: evenkeel.k8s.host, tasks_from: programs}
  when: evenkeel_node.held_releases | length > 0

- name: Apply the services' new settings
  ansible.builtin.import_role: {name: evenkeel.k8s.services, rolespec_validate: false}

- name: Apply the control plane's new settings, and wait for the node
  ansible.builtin.import_tasks: static_pods.yml
