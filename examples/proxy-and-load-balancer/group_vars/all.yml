---
kube_version: 1.37.4

# It must pass TCP through to port 6443 of every control plane.
loadbalancer_apiserver:
  address: 192.0.2.10
  port: 6443
apiserver_loadbalancer_domain_name: k8s.corp.example

proxy_password: change-me # Encrypt it with `ansible-vault encrypt_string`.
http_proxy: "http://k8s:{{ proxy_password }}@proxy.corp.example:3128"
https_proxy: "{{ http_proxy }}"
additional_no_proxy:
  - corp.example
