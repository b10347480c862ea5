# shellcheck shell=bash disable=SC2154
# The steps that floor.sh runs on a node, as root. It sets the variables that are not set here.
set -euo pipefail
shopt -s inherit_errexit

export KUBECONFIG=/etc/kubernetes/admin.conf
config=/etc/kubernetes/kubeadm.yml
startup_taint=floor/unproven
github=https://github.com

await() { for job; do wait "$job"; done; }

retry() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "$name: gave up on: $*" >&2; return 1; }
        sleep "${interval:-0.2}"
    done
}

quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$name: $output" >&2; return 1; }
}

# download URL CHECKSUM_URL: leaves the verified file in the current directory.
download() {
    local file=${1##*/}
    https_proxy=$proxy curl -fsS -o "$file" "$1" -o "$file.sum" "$2"
    [[ $(openssl dgst -sha256 -r "$file" | head -c 64) == $(head -c 64 "$file.sum") ]]
}

install_kubernetes_program() {
    local url=https://dl.k8s.io/release/v$kube_version/bin/linux/amd64/$1
    download "$url" "$url.sha256"
    chmod +x "$1"
    mv "$1" /usr/local/bin/
}

install_runc() {
    local release=$github/opencontainers/runc/releases/download/v$runc_version
    download "$release/runc.amd64" "$release/runc.sha256sum"
    install runc.amd64 /usr/local/bin/runc
}

install_cni_plugins() {
    local url=$github/containernetworking/plugins/releases/download/v$cni_version/cni-plugins-linux-amd64-v$cni_version.tgz
    download "$url" "$url.sha256"
    tar -xf "${url##*/}" -C /opt/cni/bin
}

install_containerd() {
    local url=$github/containerd/containerd/releases/download/v$containerd_version/containerd-$containerd_version-linux-amd64.tar.gz
    download "$url" "$url.sha256sum"
    tar -xf "${url##*/}" -C /usr/local
}

configure_kernel() {
    printf '%s\n' overlay br_netfilter > /etc/modules-load.d/kubernetes.conf
    grep -qw overlay /proc/filesystems || modprobe overlay
    [[ -d /proc/sys/net/bridge ]] || modprobe br_netfilter
    printf 'net.%s = 1\n' ipv4.ip_forward bridge.bridge-nf-call-ip{,6}tables > /etc/sysctl.d/kubernetes.conf
    sysctl -q -p /etc/sysctl.d/kubernetes.conf
}

# write_services PAUSE_IMAGE
write_services() {
    install -m 600 /dev/stdin /etc/containerd/proxy.env <<EOF
HTTPS_PROXY=$proxy
NO_PROXY=localhost,127.0.0.1,${endpoint%:*},10.96.0.0/16,10.244.0.0/16,.svc,cluster.local
EOF
    cat > /etc/containerd/config.toml <<EOF
version = 3
[plugins."io.containerd.cri.v1.images".pinned_images]
sandbox = "$1"
[plugins."io.containerd.cri.v1.runtime"]
restrict_oom_score_adj = true
[plugins."io.containerd.cri.v1.runtime".containerd.runtimes.runc.options]
SystemdCgroup = true
EOF
    cat > /etc/systemd/system/containerd.service <<'EOF'
[Service]
Type=notify
EnvironmentFile=/etc/containerd/proxy.env
ExecStart=/usr/local/bin/containerd
Delegate=yes
KillMode=process
Restart=always
TasksMax=infinity
[Install]
WantedBy=multi-user.target
EOF
    cat > /etc/systemd/system/kubelet.service <<'EOF'
[Unit]
After=containerd.service
StartLimitIntervalSec=0
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/local/bin/kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
    --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=1
[Install]
WantedBy=multi-user.target
EOF
}

write_init_configuration() {
    install -m 600 /dev/stdin $config <<EOF
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
bootstrapTokens: [{ttl: 15m}]
certificateKey: "$certificate_key"
localAPIEndpoint: {advertiseAddress: $ip}
nodeRegistration: {name: $name, kubeletExtraArgs: [{name: node-ip, value: $ip}]}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v$kube_version
controlPlaneEndpoint: $endpoint
etcd: {local: {imageTag: $etcd_tag}}
apiServer:
  extraArgs: [{name: shutdown-delay-duration, value: 3s}, {name: shutdown-watch-termination-grace-period, value: 3s}]
networking: {podSubnet: 10.244.0.0/16, serviceSubnet: 10.96.0.0/16}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard: {nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
imageGCHighThresholdPercent: 100
failSwapOn: false
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
conntrack: {maxPerCore: 0}
EOF
}

# prepare control-plane|worker
prepare() {
    local early=() late=() images image step program
    mkdir -p /var/tmp/floor /opt/cni/bin /etc/containerd /etc/kubernetes/manifests
    cd /var/tmp/floor
    install_containerd & early+=($!)
    install_kubernetes_program kubeadm & early+=($!)
    for step in install_runc install_cni_plugins configure_kernel; do $step & late+=($!); done
    for program in kubelet kubectl; do install_kubernetes_program $program & late+=($!); done
    write_init_configuration
    await "${early[@]}"

    images=$(kubeadm config images list --config $config)
    [[ $1 == control-plane ]] || images=$(grep -E 'pause|kube-proxy' <<< "$images")
    write_services "$(grep pause <<< "$images")"
    systemctl -q enable containerd kubelet
    systemctl start containerd
    for image in $images; do quietly ctr -n k8s.io images pull "$image" & late+=($!); done
    await "${late[@]}"
    rm -r /var/tmp/floor
}

# ready HOST:PORT: three good answers in a row, each on a new connection. A joining node has no CA to check yet.
ready() {
    local trust=--insecure
    [[ ! -e /etc/kubernetes/pki/ca.crt ]] || trust=--cacert\ /etc/kubernetes/pki/ca.crt
    for _ in 1 2 3; do
        # shellcheck disable=SC2086
        curl -fs -m 5 $trust -o /dev/null "https://$1/readyz" || return 1
    done
}

init() {
    local early=preflight,certs,kubeconfig,etcd,control-plane,kubelet-start
    local middle=wait-control-plane,upload-config,upload-certs,mark-control-plane,bootstrap-token,kubelet-finalize
    quietly kubeadm init --config $config --skip-phases=$middle,addon,show-join-command
    retry ready "$ip:6443"
    retry ready "$endpoint"
    # mark-control-plane waits for the Node, so the add-ons come after it has registered.
    quietly kubeadm init --config $config --upload-certs --skip-phases=$early,wait-control-plane,show-join-command
    base64 -d <<< "$pod_network" | quietly kubectl apply --server-side -f -
}

# Makes the token and prints the hash of the CA.
invite() {
    kubeadm token create "$token" --ttl 15m --print-join-command | grep -o 'sha256:[0-9a-f]*'
}

# join CA_HASH REGISTRATION_FIELDS TOP_LEVEL_FIELDS KUBEADM_FLAG...
join() {
    cat > $config <<EOF
apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
discovery: {bootstrapToken: {apiServerEndpoint: "$endpoint", token: $token, caCertHashes: ["$1"]}}
nodeRegistration: {name: $name, kubeletExtraArgs: [{name: node-ip, value: $ip}], $2}
$3
EOF
    retry ready "$endpoint"
    quietly kubeadm join --config $config "${@:4}"
}

join_worker() { join "$1" "taints: [{key: $startup_taint, effect: NoSchedule}]" ""; }

# A control plane joins in three steps, of which only the second has to go one host at a time.
prepare_phases=preflight,control-plane-prepare
member_phases=check-etcd,kubelet-start,etcd-join
last_phases=kubelet-wait-bootstrap,control-plane-join

prepare_control_plane() {
    join "$1" "" "controlPlane: {certificateKey: \"$certificate_key\", localAPIEndpoint: {advertiseAddress: $ip}}" \
        --skip-phases=$member_phases,$last_phases,wait-control-plane
}

# kubeadm gives an etcd request two seconds, which busy cores can miss. The collection tries again too.
add_member() {
    retry quietly kubeadm join --config $config --skip-phases=$prepare_phases,$last_phases,wait-control-plane
}

finish_control_plane() {
    retry ready "$ip:6443"
    # The kubelet has been backing off from that apiserver.
    [[ -e /var/lib/kubelet/pki/kubelet-client-current.pem ]] || systemctl restart kubelet
    quietly kubeadm join --config $config --skip-phases=$prepare_phases,$member_phases,wait-control-plane
}

# `kubeadm join` can return before the Node exists.
wait_for_node() { retry kubectl wait --for=condition=Ready --timeout=10s "node/$1" &> /dev/null; }

# Prints the address of a ready CoreDNS pod that is not on the given node.
dns_pod_outside() {
    kubectl -n kube-system get pods -l k8s-app=kube-dns --field-selector "spec.nodeName!=$1" --no-headers \
        -o 'custom-columns=:.status.podIP,:.status.containerStatuses[0].ready,:.metadata.deletionTimestamp' |
        awk '$2 == "true" && $3 == "<none>" && !found++ {print $1} END {exit !found}'
}

# start_probe NODE: prints the UID of a pause pod there, and the address of a CoreDNS pod elsewhere.
start_probe() {
    local pause
    pause=$(grep -o '[^"]*/pause:[^"]*' /etc/containerd/config.toml | head -n 1)
    # Until then, a pod would fail to start and sit out the kubelet's back-off.
    wait_for_node "$1"
    kubectl -n kube-system run "probe-$1" --image="$pause" -o jsonpath='{.metadata.uid} ' \
        --overrides="{\"spec\": {\"nodeName\": \"$1\", \"tolerations\": [{\"operator\": \"Exists\"}]}}"
    ((node_count > 1)) || set -- none  # A lone node has only its own replicas.
    interval=1 retry dns_pod_outside "$1"  # Each kubectl costs the cluster CPU time.
}

# resolves POD_UID SERVER: asks for the API's Service from the pod's network namespace.
resolves() {
    local file query='\0\1\1\0\0\1\0\0\0\0\0\0\x0akubernetes\7default\3svc\7cluster\5local\0\0\1\0\1'
    for file in $(grep -ls "${1//-/_}" /proc/[0-9]*/cgroup); do
        [[ ${file%cgroup}ns/net -ef /proc/1/ns/net ]] && continue
        # dd makes the query one datagram. The answer ends with the Service's address.
        nsenter --net="${file%cgroup}ns/net" bash -c "exec 3<> /dev/udp/$2/53
            printf '$query' | dd iflag=fullblock bs=512 >&3; timeout 0.3 dd bs=512 count=1 <&3" 2> /dev/null |
            tail -c 4 | cmp -s - <(printf '\x0a\x60\x00\x01') && return
    done
    return 1
}

# query_dns POD_UID DNS_POD_ADDRESS
query_dns() {
    retry resolves "$1" "$2"
    retry resolves "$1" 10.96.0.10
}

admit() {
    quietly kubectl -n kube-system delete pod "probe-$1" --wait=false
    # Only a worker that has just joined has the taint.
    [[ $1 == cp* ]] || kubectl taint node "$1" "$startup_taint-" &> /dev/null || true
}

# spread_dns NODE: once that node can take a replica, leaves CoreDNS on two nodes.
spread_dns() {
    local placement
    wait_for_node "$1"
    interval=0.5 retry is_schedulable "$1"
    placement=$(kubectl -n kube-system get pods -l k8s-app=kube-dns --no-headers \
        -o custom-columns=:.spec.nodeName,:.metadata.name)
    if [[ $(cut -d' ' -f1 <<< "$placement" | sort -u | wc -l) == 1 ]]; then
        quietly kubectl -n kube-system delete pod "${placement##* }" --wait=false
    fi
}

is_schedulable() { [[ $(kubectl get node "$1" -o jsonpath='{.spec.taints[*].key}') != *node.kubernetes.io/* ]]; }

delete_tokens() {
    quietly kubectl -n kube-system delete secrets --field-selector type=bootstrap.kubernetes.io/token --wait=false
}
