---
argument_specs:
  main:
    short_description: Admit a Node
    description: Internal. Sets its labels and taints, and lifts the start-up taint.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
