---
# All that the roles read. plugins/plugin_utils/run/views.py builds it.
evenkeel_cluster: "{{ hostvars.localhost._evenkeel_plan.cluster }}"
evenkeel_node: "{{ hostvars.localhost._evenkeel_plan.nodes[inventory_hostname] }}"
evenkeel_ca_cert: "{{ evenkeel_cluster.ca_cert or hostvars[evenkeel_cluster.api_host]._control_plane_init.ca_cert | default('') }}"

ansible_pipelining: true
