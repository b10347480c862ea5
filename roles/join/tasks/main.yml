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

- name: Fail for lack of a token
  ansible.builtin.fail:
    msg: "{{ _join_token.msg }}"
  when: _join_token.secret is not defined

- name: Use the token
  module_defaults:
    evenkeel.k8s.kubeadm_join:
      url: "{{ evenkeel_cluster.url }}"
      ca_cert: "{{ evenkeel_ca_cert }}"
      token: "{{ _join_token.secret }}"
      certificate_key: "{{ hostvars[evenkeel_cluster.agent]._join_certificates.secret if evenkeel_node.control_plane else omit }}"
      config: "{{ evenkeel_node.join_config }}"
      registered: "{{ evenkeel_node.registered }}"
      timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
  block:
    - name: Join the cluster
      evenkeel.k8s.kubeadm_join: {stage: start}

    - name: Add the etcd member, one host at a time
      evenkeel.k8s.kubeadm_join: {stage: etcd}
      throttle: 1
      when: evenkeel_node.control_plane

    - name: Finish the control plane
      evenkeel.k8s.kubeadm_join: {stage: finish}
      when: evenkeel_node.control_plane
  always:
    - name: Delete the token
      evenkeel.k8s.join_credentials:
        revoke: "{{ _join_token.objects }}"
      delegate_to: "{{ evenkeel_cluster.api_host }}"
      run_once: true
      # It expires by itself.
      failed_when: false

# Otherwise the proof waits for it.
- name: Wait for the Node to register
  ansible.builtin.import_role: {name: evenkeel.k8s.node, tasks_from: registered}
  when: not evenkeel_cluster.proves
