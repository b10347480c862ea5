---
- name: Hold the Lease
  ansible.builtin.import_role: {name: evenkeel.k8s.turn, rolespec_validate: false}

- name: Drain {{ _evenkeel_leaving.name }}
  evenkeel.k8s.drain:
    name: "{{ _evenkeel_leaving.name }}"
    state: leaving
    timeout: "{{ evenkeel_cluster.drain_timeout }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"

- name: Delete the etcd member and the Node {{ _evenkeel_leaving.name }}
  evenkeel.k8s.forget:
    members: "{{ _evenkeel_leaving.members }}"
    nodes: ["{{ _evenkeel_leaving.name }}"]
    living: true
  delegate_to: "{{ evenkeel_cluster.api_host }}"

- name: Clean {{ _evenkeel_leaving.name }}
  evenkeel.k8s.reset:
    pod_ranges: "{{ evenkeel_cluster.pod_ranges }}"
    storage_dir: "{{ _evenkeel_leaving.storage_dir }}"
  delegate_to: "{{ _evenkeel_leaving.label or evenkeel_cluster.api_host }}"
  when: _evenkeel_leaving.cleans
