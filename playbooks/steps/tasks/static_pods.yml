---
- name: Keep the static pods and certificates as they should be
  ansible.builtin.import_role: {name: evenkeel.k8s.control_plane, tasks_from: static_pods}

- name: Wait for the node to be healthy
  ansible.builtin.import_role: {name: evenkeel.k8s.node, tasks_from: healthy}
