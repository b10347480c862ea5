---
- name: Wake stopped control planes
  hosts: "{{ query('evenkeel.k8s.hosts', 'revive') }}"
  gather_facts: false
  become: true
  vars_files: [vars/run.yml]
  tasks:
    - name: Start what is stopped
      ansible.builtin.systemd_service:
        name: "{{ item }}"
        state: started
      loop: "{{ _evenkeel_seen.value.stopped }}"

    - name: Conclude the change that a killed run began
      evenkeel.k8s.control_plane: {config: [], may_restart: true}
      when: _evenkeel_seen.value.unfinished_change
      # It has been put back then, and this run tries it again.
      failed_when: false

    # Expired members cannot talk to each other, so these cannot go one at a time.
    - name: Renew certificates that have expired
      evenkeel.k8s.control_plane:
        config:
          - apiVersion: kubeadm.k8s.io/v1beta4
            kind: ClusterConfiguration
            kubernetesVersion: v{{ _evenkeel_seen.value.versions.kubeadm }}
        renew: true
        may_restart: true
      when: _evenkeel_seen.value.expired
      # The next task reports a control plane that is still not healthy.
      failed_when: false

    - name: Wait for the control plane
      evenkeel.k8s.observe:
