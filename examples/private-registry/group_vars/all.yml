---
kube_version: 1.37.4

dl_k8s_io_url: https://files.corp.example/dl.k8s.io
github_url: https://files.corp.example/github.com

kube_image_repo: registry.corp.example/kubernetes
quay_image_repo: registry.corp.example/quay
containerd_registries_mirrors:
  - prefix: docker.io
    mirrors:
      - host: https://registry.corp.example
containerd_registry_auth:
  - registry: registry.corp.example
    username: k8s
    password: change-me # Encrypt it with `ansible-vault encrypt_string`.
