# shellcheck shell=bash disable=SC2154
# The steps on a node for removal, backup, restore and upgrade. They build on floor-node.sh.
pki=/etc/kubernetes/pki

drain() { quietly kubectl drain "$1" --ignore-daemonsets --delete-emptydir-data --force; }

clean() {
    quietly kubeadm reset --force
    systemctl -q disable --now kubelet containerd
    iptables-save | grep -v KUBE- | iptables-restore
    ip link delete cni0 2> /dev/null || true
    rm -rf /etc/cni/net.d/* /etc/containerd /opt/cni/bin /usr/local/bin/* /var/lib/containerd/*
}

etcdctl() {
    local directory mounts=()
    for directory in /var/lib/etcd $pki; do mounts+=(--mount "type=bind,src=$directory,dst=$directory,options=rbind:rw"); done
    quietly ctr -n k8s.io run --rm --net-host "${mounts[@]}" "$(grep -o '\S*/etcd:\S*' /etc/kubernetes/manifests/etcd.yaml)" \
        floor etcdctl --cacert=$pki/etcd/ca.crt --cert=$pki/etcd/peer.crt --key=$pki/etcd/peer.key "$@"
}

# Prints the archive.
write_backup() {
    etcdctl snapshot save /var/lib/etcd/snapshot.db
    tar -c -C /var/lib/etcd snapshot.db -C /etc/kubernetes pki
    rm /var/lib/etcd/snapshot.db
}

restore_snapshot() {
    cd /var/lib/etcd
    etcdctl snapshot restore "$PWD/snapshot.db" --data-dir "$PWD/new" --name "$name" --bump-revision 1000000000 \
        --mark-compacted --initial-cluster "$name=https://$ip:2380" --initial-advertise-peer-urls "https://$ip:2380"
    systemctl stop kubelet
    pkill -KILL '^(etcd|kube-(apiserver|controller|scheduler))'
    mv member "$(mktemp -d /var/tmp/etcd.XXXX)"
    mv new/member .
    rm -r new pki snapshot.db
    systemctl start kubelet
    retry ready "$ip:6443"
}

download_upgrade() {
    local url=https://dl.k8s.io/release/v$kube_version/bin/linux/amd64/kubelet jobs=() image
    mkdir -p /var/tmp/floor
    cd /var/tmp/floor
    download "$url" "$url.sha256" & jobs+=($!)
    install_kubernetes_program kubectl & jobs+=($!)
    install_kubernetes_program kubeadm
    write_init_configuration
    for image in $(kubeadm config images list --config $config); do
        [[ $name == cp* || $image =~ pause|kube-proxy ]] || continue
        quietly ctr -n k8s.io images pull "$image" & jobs+=($!)
    done
    await "${jobs[@]}"
}

have_ended() { ! ps --pid "$1" > /dev/null; }

is_gone() { ! pidof "$1" > /dev/null; }

# With its apiserver stopped, etcd restarts in a third of the time that kubeadm takes.
upgrade_etcd() {
    cd /etc/kubernetes
    mv manifests/kube-apiserver.yaml .
    retry is_gone kube-apiserver
    rm manifests/etcd.yaml
    retry is_gone etcd
    sleep 1.5
    quietly kubeadm init phase etcd local --config $config
    retry curl -fs -o /dev/null http://127.0.0.1:2381/health
    mv kube-apiserver.yaml manifests/
    quietly kubeadm certs renew all --config $config
    retry ready "$ip:6443"
    systemctl restart kubelet  # It has been backing off from that apiserver.
    retry ready "$endpoint"
}

# upgrade_node KUBEADM_ARGUMENT...
upgrade_node() {
    local static_pods
    [[ $name != cp* ]] || upgrade_etcd
    # Its health check fails until the controller manager leads again.
    retry quietly kubeadm upgrade "$@" --etcd-upgrade=false
    static_pods=$(pidof etcd kube-{apiserver,controller-manager,scheduler} || true)
    install /var/tmp/floor/kubelet /usr/local/bin/
    write_services "$(kubeadm config images list --config $config | grep pause)"
    systemctl daemon-reload
    systemctl restart containerd kubelet
    if [[ $static_pods ]]; then
        # The new kubelet replaces the static pods.
        retry have_ended "$static_pods"
        retry ready "$ip:6443"
        retry curl -fsk -o /dev/null https://127.0.0.1:10257/healthz -o /dev/null https://127.0.0.1:10259/healthz
        retry ready "$endpoint"
    fi
}
