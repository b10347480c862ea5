---
- name: Run the restore's stage {{ control_plane_stage }}
  evenkeel.k8s.restore:
    stage: "{{ control_plane_stage }}"
    file: "{{ evenkeel_cluster.restore.file }}"
    peers: "{{ evenkeel_cluster.restore.peers }}"
    cluster_id: "{{ evenkeel_cluster.restore.cluster_id }}"
    config: "{{ evenkeel_node.init_config }}"
    timeout: "{{ evenkeel_cluster.kubeadm_timeout }}"
