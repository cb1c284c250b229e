#!/bin/sh
# Run on node1. A device can be listed and still carry nothing, so this moves data.
set -eu
gid=1 # Soft-RoCE's entry for the interface's IPv4 address

fail() {
    echo "The cluster is not healthy: $1" >&2
    exit 1
}

packets() {
    cat /sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts
}

# The client is refused until the server listens, so it tries until its time is up.
ping_pong() {
    ssh -n "$1" timeout 60 ibv_rc_pingpong -d rxe0 -g $gid -n 20 -c >/dev/null &
    timeout 60 sh -c "until ibv_rc_pingpong -d rxe0 -g $gid -n 20 $1; do sleep 1; done" >/dev/null 2>&1 &&
        wait $!
}

[ -d /sys/class/infiniband/rxe0 ] || fail "node1 has no RDMA device. See: systemctl status soft-roce"
while read -r node _; do
    [ "$node" != node1 ] || continue
    ssh -n -o BatchMode=yes "$node" true || fail "ssh does not reach $node. Try: vagrant up $node"
    ping_pong "$node" || fail "no RDMA message crossed to $node. See, there: systemctl status soft-roce"
    echo "RDMA works between node1 and $node."
done <"$HOME/hosts"

cd /ranklab
for stage in 7.3 11.2; do
    before=$(packets)
    ranklab check $stage --solution --hostfile "$HOME/hosts" --transport verbs </dev/null ||
        fail "our solution to stage $stage does not pass over verbs."
    [ "$(packets)" -gt "$before" ] || fail "stage $stage passed, but sent nothing over RDMA."
done
echo 'The cluster is healthy. Next: vagrant ssh, cd /ranklab, make lab-7 HOSTFILE=~/hosts TRANSPORT=verbs'
