---
- name: Wait for the endpoint
  evenkeel.k8s.apiserver_wait:
    url: "{{ evenkeel_cluster.url }}"
    ca_cert: "{{ evenkeel_ca_cert }}"
    timeout: "{{ evenkeel_cluster.apiserver_wait_timeout }}"
    retries: "{{ evenkeel_cluster.apiserver_wait_retries }}"
    delay: "{{ evenkeel_cluster.apiserver_wait_delay }}"
    request_timeout: "{{ evenkeel_cluster.apiserver_wait_request_timeout }}"
    successes: "{{ evenkeel_cluster.apiserver_wait_successes }}"
