---
- name: Wait for the endpoint
  ansible.builtin.import_tasks: endpoint.yml

# A failed `run_once` task would drop the other hosts past `rescue`, so each host fails for itself.
- name: Make a token
  evenkeel.k8s.join_credentials:
    kind: token
  delegate_to: "{{ evenkeel_cluster.api_host }}"
  run_once: true
  register: _join_token
  failed_when: false

- name: Use the token
  module_defaults:
    evenkeel.k8s.kubeadm_join:
      url: "{{ evenkeel_cluster.url }}"
      ca_cert: "{{ evenkeel_ca_cert }}"
      token: "{{ _join_token.secret | default(undef(_join_token.msg | default(none))) }}"
      certificate_key: "{{ hostvars[evenkeel_cluster.agent]._join_certificates.secret if evenkeel_node.control_plane else omit }}"
      config: "{{ evenkeel_node.join_config }}"
      registered: "{{ evenkeel_node.registered }}"
      timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  block:
    - name: Run kubeadm's stages
      ansible.builtin.import_tasks: "{{ join_stages | default('workers') }}.yml"
  always:
    - name: Delete the token
      evenkeel.k8s.join_credentials:
        revoke: "{{ _join_token.objects }}"
      delegate_to: "{{ evenkeel_cluster.api_host }}"
      run_once: true
      when: _join_token.objects is defined
      # It expires by itself.
      failed_when: false
