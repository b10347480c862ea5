---
argument_specs:
  main:
    short_description: Run a node's services
    description: Internal. containerd, the kubelet, and an HAProxy on loopback where the site brings no load balancer.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
      evenkeel_may_restart: {type: bool, required: true, description: Whether it is this node's turn.}
