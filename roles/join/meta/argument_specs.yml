---
argument_specs:
  main:
    short_description: Join a node
    description: Internal. Waits for the endpoint, and runs kubeadm join with a token that it deletes afterwards.
    options:
      evenkeel_cluster: {type: dict, required: true, description: The planner's view of the cluster.}
      evenkeel_node: {type: dict, required: true, description: Its view of this host.}
      evenkeel_ca_cert: {type: str, required: true, description: The cluster's CA.}
      join_stages:
        type: str
        choices: [workers, with_control_planes]
        default: workers
        description: Whom the play may join. It keeps the tasks of control planes out of the output of C(scale).
