#!/usr/bin/env bash
# Calibrates hosts that are made of namespaces and joined by slow links, and then runs patterns of
# traffic both on them and on their model. Prints "NAME<TAB>REAL<TAB>MODELLED", in seconds.
# It needs root, and gives status 3 without. Usage: cluster.sh [HOSTS [MEGABITS]]
set -euo pipefail
hosts=${1:-4} megabits=${2:-25}
checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$checkout/build${STACK:+-$STACK}
ranklab=$build/bin/ranklab
stack_dir=$(sed -n 's/^BUILT_IN := //p' "$build/config.mk")
PATH=$PATH:/usr/sbin:/sbin

if ((EUID != 0)) || ! unshare --net --mount true; then
    echo "only root can make hosts out of namespaces" >&2
    exit 3
fi
(cd "$checkout" && STACK='' sh lib/make/setup.sh links cluster) >&2

folder=$(mktemp -d)
cd "$folder"
unshare --net --mount --uts --ipc --pid --fork --kill-child --mount-proc \
    sh "$checkout/tests/cluster/network.sh" "$folder" "$checkout" "$stack_dir" "$hosts" >log 2>&1 &
owner=$!
disown
trap 'kill -KILL "$owner"; rm -rf "$folder"' EXIT
until [[ -e ready ]]; do
    kill -0 "$owner" || { cat log >&2 && exit 3; }
    sleep 0.1
done

login() {
    nsenter --target "$(pgrep -P "$owner")" --net --mount --uts --ipc --pid \
        env -C "$folder" HOME=/run/home "$@" </dev/null
}

# A burst of two frames keeps an idle link from saving up credit. Acknowledgements, which have 52 bytes,
# go first, or they would wait behind data far longer than on any fast link.
shape() {
    local rate="ceil ${megabits}mbit burst 3100 cburst 3100 quantum 1514"
    cat <<END
qdisc add dev $1 root handle 1: htb default 3
class add dev $1 parent 1: classid 1:1 htb rate ${megabits}mbit $rate
class add dev $1 parent 1:1 classid 1:2 htb rate 1kbit $rate prio 0
class add dev $1 parent 1:1 classid 1:3 htb rate 1kbit $rate prio 1
filter add dev $1 parent 1: protocol ip u32 match u16 52 0xffff at 2 flowid 1:2
END
}
for n in $(seq "$hosts"); do
    on_node=(login nsenter --target "$(cat "node$n")" --net)
    shape "port$n" >commands && login tc -batch commands
    shape "net$n" >commands && "${on_node[@]}" tc -batch commands
    "${on_node[@]}" ip link set "net$n" gso_max_segs 1 # or a whole message would pass as one packet
    # The same TCP on every machine, and one that does not pace itself below the link's rate.
    "${on_node[@]}" ip route replace 192.0.2.0/24 dev "net$n" congctl reno
    # Linux's 4 MiB would hold whole messages, and queue most of a second on a link this slow.
    "${on_node[@]}" sh -c 'echo 4096 16384 32768 >/proc/sys/net/ipv4/tcp_wmem'
    echo "node$n slots=1"
done >hostfile

# Each host believes that it has this computer's cores to itself.
export OMPI_MCA_mpi_yield_when_idle=1
times_of() {
    local report
    report=$(login "$ranklab" run "$@" -n "$hosts" "$checkout/tests/model/programs/patterns.c") ||
        { echo "$report" >&2 && return 1; }
    grep $'\t' <<<"$report"
}

login "$ranklab" calibrate --hostfile hostfile -o calibrated.ini >&2
sed -n '/^\[network]/,/^$/{/^[a-z]/p}' calibrated.ini >&2
times_of --no-strict --hostfile hostfile --timeout 300 >real
times_of --machine calibrated.ini >modelled
cut -f 2 modelled | paste real -

# Over TCP, Open MPI sends a long message whole, and its clearance for one that comes the other way
# waits behind that. The model has no such queue, and nor has Open MPI when it sends in fragments.
OMPI_MCA_btl_tcp_flags=send,inplace,need-ack,need-csum OMPI_MCA_btl_tcp_max_send_size=16384 \
    times_of --no-strict --hostfile hostfile --timeout 300 >fragmented
cut -f 2 modelled | paste fragmented - | sed -n '/^\(halo\|MPI_\)/s/\t/, in 16 KiB fragments&/p'
