---
- name: Report
  hosts: "{{ query('evenkeel.k8s.hosts', 'anchor') }}"
  gather_facts: false
  tasks:
    - name: Summarise the run
      evenkeel.k8s.summary:
      register: _evenkeel_summary

    - name: Publish the report
      ansible.builtin.set_stats:
        data: "{{ _evenkeel_summary.report }}"
        aggregate: false

- name: Fail for the hosts that failed
  hosts: "{{ query('evenkeel.k8s.hosts', 'failed') }}"
  gather_facts: false
  tasks:
    - name: Fail
      ansible.builtin.fail:
        msg: The summary above says why. Running again continues from here.
