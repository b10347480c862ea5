#!/usr/bin/env bash
# The floor: the collection's work in plain shell, against the running lab.
#
#   floor.sh cluster          turn the inventory's blank hosts into a proven cluster
#   floor.sh scale w3 w4 ...  join blank workers to it
#   floor.sh remove w3        drain and delete a worker, and clean its host
#   floor.sh upgrade          take a cluster that it built to the inventory's kube_version
#   floor.sh backup FILE      and `restore FILE`, on a cluster with one control plane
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
node_count=$({ members kube_control_plane; members kube_node; } | sort -u | wc -l)
token=$token certificate_key=$(openssl rand -hex 32)
pod_network=$(base64 -w0 "$lab/pod-network.yml")
$(cat "$here"/floor-{node,day-two}.sh)"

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
        ((${#workers[@]} == 0)) || on "$first" spread_dns "${workers[0]}"
        prove "$first"
    fi
    on "$first" delete_tokens
}

scale() {
    in_parallel prepare "$@" &
    local preparing=$!
    ca_hash=$(on "$first" invite)
    await "$preparing"
    say "prepared"
    in_parallel add_worker "$@"
    on "$first" delete_tokens
}

remove() {
    on "$first" "drain $1; kubectl delete node $1"
    on "$1" clean
}

backup() { on "$first" write_backup > "$1"; }

restore() {
    ssh -F "$lab/ssh_config" "$(address "$first")" sudo tar -xC /var/lib/etcd < "$1"
    on "$first" restore_snapshot
    prove "$first"
}

download() { on "$1" download_upgrade; }

upgrade() {
    local workers host
    mapfile -t workers < <(members kube_node)
    in_parallel download "${control_planes[@]}" "${workers[@]}"
    backup "$lab/floor-backup.tar"
    rm "$lab/floor-backup.tar"
    for host in "${control_planes[@]}" "${workers[@]}"; do
        on "$first" drain "$host"
        on "$host" upgrade_node "$([[ $host == "$first" ]] && echo "apply --yes v\$kube_version" || echo node)"
        prove "$host"
        on "$first" kubectl uncordon "$host"
    done
}

case ${1-}:$# in
    cluster:1 | upgrade:1 | scale:[2-9] | scale:?? | remove:2 | backup:2 | restore:2) "$@" ;;
    *) sed -n 's/^#   //p' "$0" >&2; exit 2 ;;
esac
say "done"
