---
argument_specs:
  main:
    short_description: Install the pod network
    description: Internal. Applies the maker's manifest, adapted to the cluster, or the user's own.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
