---
- name: Start a probe pod on the node
  evenkeel.k8s.probe_pod:
    node: "{{ evenkeel_node.name }}"
    image: "{{ evenkeel_cluster.pause_image }}"
    timeout: "{{ evenkeel_cluster.node_wait_timeout }}"
  delegate_to: "{{ evenkeel_cluster.api_host }}"
  register: _proof_pod

- name: Ask cluster DNS from inside the probe pod
  evenkeel.k8s.dns_proof:
    uid: "{{ _proof_pod.uid }}"
    name: kubernetes.default.svc.{{ evenkeel_cluster.dns_domain }}
    service: "{{ evenkeel_cluster.dns_service_ip }}"
    replicas: "{{ _proof_pod.replicas }}"
    timeout: "{{ evenkeel_cluster.first_proof_timeout if proof_may_fail else evenkeel_cluster.node_wait_timeout }}"
  register: _proof_answer
  failed_when: _proof_answer is failed and not proof_may_fail
