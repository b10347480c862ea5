---
- name: Keep NetworkManager off the pod network's interfaces
  when:
    - evenkeel_node.machine.network_manager
    - evenkeel_cluster.kube_network_plugin in ['calico', 'flannel']
  block:
    - name: List the interfaces for NetworkManager
      ansible.builtin.copy:
        src: "{{ evenkeel_cluster.kube_network_plugin }}.conf"
        dest: /etc/NetworkManager/conf.d/evenkeel.conf
        mode: "0644"
      register: _network_interfaces

    # systemd_service would start a NetworkManager that is stopped.
    - name: Reload NetworkManager if it runs # noqa: command-instead-of-module
      ansible.builtin.command: systemctl try-reload-or-restart NetworkManager.service
      register: _network_reload
      changed_when: _network_interfaces is changed
      # 5: only its directory is there.
      failed_when: _network_reload.rc not in [0, 5]
      # On a new node, a killed run may have written the file and got no further.
      when: _network_interfaces is changed or not evenkeel_node.member
