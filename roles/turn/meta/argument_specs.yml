---
argument_specs:
  main:
    short_description: Hold the cluster's Lease
    description: Internal. Waits while another run takes nodes out of service.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: false, description: Its view of this host.}
