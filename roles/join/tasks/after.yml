---
- name: Delete the shared certificates
  evenkeel.k8s.join_credentials:
    revoke: "{{ _join_certificates.objects }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
  when: _join_certificates.objects is defined
