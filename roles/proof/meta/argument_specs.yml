---
argument_specs:
  main:
    short_description: Prove a node's pod network
    description: Internal. A pod on the node must get answers from cluster DNS.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
