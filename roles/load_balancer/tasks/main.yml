---
- name: Run the node's load balancer
  evenkeel.k8s.service:
    name: evenkeel-haproxy
    files:
      - path: /etc/systemd/system/evenkeel-haproxy.service
        content: "{{ lookup('ansible.builtin.template', 'haproxy.service.j2') }}"
      - path: /etc/evenkeel/haproxy.cfg
        content: "{{ lookup('ansible.builtin.template', 'haproxy.cfg.j2') }}"
        effect: reload
    may_restart: "{{ evenkeel_may_restart }}"
