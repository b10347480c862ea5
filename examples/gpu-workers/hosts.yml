---
all:
  vars:
    kube_version: 1.37.4

kube_control_plane:
  hosts:
    cp1:
      ansible_host: 192.0.2.11

kube_node:
  hosts:
    w1:
      ansible_host: 192.0.2.21
  children:
    gpu:
      hosts:
        gpu1:
          ansible_host: 192.0.2.31
      vars:
        node_labels:
          accelerator: nvidia
        node_taints:
          - nvidia.com/gpu=present:NoSchedule
        # Install the driver and this program yourself.
        containerd_additional_runtimes:
          - name: nvidia
            type: io.containerd.runc.v2
            options:
              BinaryName: /usr/bin/nvidia-container-runtime
              SystemdCgroup: true
        containerd_default_runtime: nvidia
