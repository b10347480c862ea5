---
- name: Let other runs have their turn
  hosts: "{{ query('evenkeel.k8s.hosts', 'release') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Release the Lease
      evenkeel.k8s.turn:
        holder: "{{ evenkeel_cluster.turn.holder }}"
        seconds: 0
      delegate_to: "{{ evenkeel_cluster.api_host }}"
      # It expires by itself.
      failed_when: false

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

    - name: Fail for what needs attention
      ansible.builtin.fail:
        msg: The cluster needs attention. The list above says why.
      when: not _evenkeel_summary.report.evenkeel_status_report.healthy | default(true)

- name: Fail for the hosts that failed
  hosts: "{{ query('evenkeel.k8s.hosts', 'failed') }}"
  gather_facts: false
  tasks:
    - name: Fail
      ansible.builtin.fail:
        msg: The summary above says why. Running again continues from here.
