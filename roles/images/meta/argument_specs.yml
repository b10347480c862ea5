---
argument_specs:
  main:
    short_description: Get a node's images
    description: Internal. Pulls them, or imports them from a bundle.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
