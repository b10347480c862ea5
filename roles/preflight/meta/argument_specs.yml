---
argument_specs:
  main:
    short_description: Check the ports between nodes
    description: Internal. Tries them in both directions, before anything changes.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
