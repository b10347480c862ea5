---
- name: Wait for the endpoint
  ansible.builtin.import_tasks: endpoint.yml

# A failed `run_once` task would drop the other hosts past `rescue`, so each host fails for itself.
- name: Make a token
  evenkeel.k8s.join_credentials:
    certificates_of: "{{ evenkeel_cluster.api_config if evenkeel_cluster.new_control_planes | intersect(ansible_play_batch) else omit }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
  run_once: true
  register: _join_secrets
  failed_when: false

- name: Fail for lack of a token
  ansible.builtin.fail:
    msg: "{{ _join_secrets.msg }}"
  when: _join_secrets.token is not defined

- name: Use the token
  module_defaults:
    evenkeel.k8s.kubeadm_join:
      url: "{{ evenkeel_cluster.url }}"
      ca_cert: "{{ evenkeel_ca_cert }}"
      token: "{{ _join_secrets.token }}"
      certificate_key: "{{ _join_secrets.certificate_key if evenkeel_node.control_plane else omit }}"
      config: "{{ evenkeel_node.join_config }}"
      registered: "{{ evenkeel_node.registered }}"
      timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  block:
    - name: Run kubeadm's stages
      ansible.builtin.import_tasks: "{{ join_stages | default('workers') }}.yml"
  always:
    - name: Delete the token
      evenkeel.k8s.join_credentials:
        revoke: "{{ _join_secrets.objects }}"
      delegate_to: "{{ evenkeel_cluster.api_host }}"
      run_once: true
      # It expires by itself.
      failed_when: false
