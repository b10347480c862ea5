---
argument_specs:
  main:
    short_description: Run the kubelet
    description: Internal. Writes its unit and the node's own kubelet settings.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
      evenkeel_may_restart: {type: bool, required: true, description: Whether it is this node's turn.}
