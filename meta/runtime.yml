---
requires_ansible: ">=2.22.0"

plugin_routing:
  modules:
    apiserver_wait: {action_plugin: evenkeel.k8s.node_task}
    cluster_config: {action_plugin: evenkeel.k8s.node_task}
    control_plane: {action_plugin: evenkeel.k8s.node_task}
    dns_proof: {action_plugin: evenkeel.k8s.node_task}
    dns_spread: {action_plugin: evenkeel.k8s.node_task}
    drain: {action_plugin: evenkeel.k8s.node_task}
    etcd_set_aside: {action_plugin: evenkeel.k8s.node_task}
    forget: {action_plugin: evenkeel.k8s.node_task}
    host: {action_plugin: evenkeel.k8s.node_task}
    images: {action_plugin: evenkeel.k8s.node_task}
    join_credentials: {action_plugin: evenkeel.k8s.node_task}
    kube_proxy: {action_plugin: evenkeel.k8s.node_task}
    kubeadm_init: {action_plugin: evenkeel.k8s.node_task}
    kubeadm_join: {action_plugin: evenkeel.k8s.node_task}
    kubeadm_upgrade: {action_plugin: evenkeel.k8s.node_task}
    manifests: {action_plugin: evenkeel.k8s.node_task}
    node_settings: {action_plugin: evenkeel.k8s.node_task}
    node_wait: {action_plugin: evenkeel.k8s.node_task}
    port_check: {action_plugin: evenkeel.k8s.node_task}
    probe_pod: {action_plugin: evenkeel.k8s.node_task}
    reset: {action_plugin: evenkeel.k8s.node_task}
    restore: {action_plugin: evenkeel.k8s.node_task}
    services: {action_plugin: evenkeel.k8s.node_task}
    turn: {action_plugin: evenkeel.k8s.node_task}
