---
argument_specs:
  main:
    short_description: Create the first control plane
    description: Internal. Runs kubeadm init in two stages, with the wait for the endpoint between them.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
      evenkeel_ca_cert: {type: str, required: true, description: The cluster's CA.}
