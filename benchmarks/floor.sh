#!/bin/bash
# The floor: the collection's work in plain shell, against the running lab.
#
#   floor.sh cluster          turn the inventory's blank hosts into a proven cluster
#   floor.sh scale w3 w4 ...  join blank workers to it
set -euo pipefail
shopt -s inherit_errexit

here=$(dirname "$(realpath "$0")")
lab=$here/../.lab

setting() { sed -n "s/^ *$1: //p" "$lab/inventory/group_vars/all/cluster.yml"; }
members() { sed -n "/^$1:/,/^[a-z]/ s/^    \([a-z0-9]*\):$/\1/p" "$lab/inventory/hosts.yml"; }
address() { sed -n "/^    $1:$/ {n; s/.*: //p; q}" "$lab/inventory/hosts.yml"; }
say() { printf '%4d s  %s\n' "$SECONDS" "$*"; }

mapfile -t control_planes < <(members kube_control_plane)
first=${control_planes[0]}
token=$(openssl rand -hex 3).$(openssl rand -hex 8)
node_script="
kube_version=$(setting kube_version) containerd_version=$(setting containerd_version)
runc_version=$(setting runc_version) cni_version=$(setting cni_version) etcd_tag=$(setting etcd_image_tag)
proxy=$(setting https_proxy) endpoint=$(setting address):$(setting port)
token=$token certificate_key=$(openssl rand -hex 32)
pod_network=$(base64 -w0 "$lab/pod-network.yml")
$(< "$here/floor-node.sh")"

# on HOST COMMAND...: runs functions of floor-node.sh. The script goes by standard input, as it holds secrets.
on() {
    local name=$1 ip
    ip=$(address "$name")
    ssh -F "$lab/ssh_config" "${ip:?$name is not in the inventory}" sudo bash <<< "name=$name ip=$ip $node_script
{ ${*:2}; } < /dev/null"
}

await() { for job; do wait "$job"; done; }

# in_parallel FUNCTION HOST...
in_parallel() {
    local jobs=() host
    for host in "${@:2}"; do
        "$1" "$host" &
        jobs+=($!)
    done
    await "${jobs[@]}"
}

prepare() { on "$1" prepare "$([[ $1 == cp* ]] && echo control-plane || echo worker)"; }

prove() {
    local targets
    targets=$(on "$first" start_probe "$1")
    on "$1" query_dns "$targets"
    on "$first" admit "$1"
    say "$1 is proven"
}

add_worker() {
    on "$1" join_worker "$ca_hash"
    say "$1 has joined"
    prove "$1"
}

prepare_control_plane() { on "$1" prepare_control_plane "$ca_hash"; }

cluster() {
    local workers others=("${control_planes[@]:1}") preparing jobs=() host
    mapfile -t workers < <(members kube_node)
    in_parallel prepare "${others[@]}" "${workers[@]}" &
    preparing=$!
    prepare "$first"
    say "$first is prepared"
    ca_hash=$(on "$first" 'init; invite')
    say "$first is initialised"
    await "$preparing"

    in_parallel add_worker "${workers[@]}" &
    jobs+=($!)
    in_parallel prepare_control_plane "${others[@]}"
    for host in "${others[@]}"; do
        on "$host" add_member
        say "$host is an etcd member"
        (on "$host" finish_control_plane; prove "$host") &
        jobs+=($!)
        if [[ $host == "${others[0]}" ]]; then
            (on "$first" spread_dns "$host"; prove "$first") &
            jobs+=($!)
        fi
    done
    await "${jobs[@]}"
    if ((${#others[@]} == 0)); then
        on "$first" spread_dns "${workers[0]}"
        prove "$first"
    fi
}

scale() {
    in_parallel prepare "$@" &
    local preparing=$!
    ca_hash=$(on "$first" invite)
    await "$preparing"
    say "prepared"
    in_parallel add_worker "$@"
}

case ${1-}:$# in
    cluster:1 | scale:[2-9] | scale:??) "$@" ;;
    *) echo "usage: $0 cluster | scale NAME..." >&2; exit 2 ;;
esac
on "$first" delete_tokens
say "done"
