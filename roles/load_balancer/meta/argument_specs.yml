---
argument_specs:
  main:
    short_description: Run the node's own load balancer
    description: Internal. An HAProxy on loopback, in front of the apiservers.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
      evenkeel_may_restart: {type: bool, required: true, description: Whether it is this node's turn.}
