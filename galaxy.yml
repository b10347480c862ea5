---
namespace: evenkeel
name: k8s
version: 0.1.0
description: Builds kubeadm clusters behind a proxy and a load balancer, and adds workers without touching the old nodes.
authors: [The evenkeel.k8s developers]
readme: README.md
license_file: LICENSE
repository: https://example.com/evenkeel/k8s
tags: [infrastructure, linux, kubernetes, kubeadm]
dependencies: {}
build_ignore:
  - .*
  - benchmarks
  - molecule
  - tests
  - Makefile
  - pyproject.toml
  - requirements-dev.txt
  - cluster.yml
  - scale.yml
