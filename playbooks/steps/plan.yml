---
- name: Plan
  hosts: "{{ query('evenkeel.k8s.hosts', 'anchor') }}"
  gather_facts: false
  tasks:
    - name: Check the hosts and decide the work
      evenkeel.k8s.plan:
      delegate_to: localhost
      delegate_facts: true
