---
# Sites unlike the default one: no load balancer, dual stack, private registries, no internet.
scenario: {name: sites}
