# shellcheck disable=SC2154 # bats sets $output and $status
# Each file of tests gets a cluster of its own, which network.sh describes.
load ../cli/helpers

# shellcheck disable=SC2034 # for the tests
relay=$checkout/tests/cluster/programs/relay.c

setup_file() {
    start_cluster
}

start_cluster() {
    cluster=$(mktemp -d)
    export cluster
    if ((EUID != 0)) || ! unshare --net --mount true; then
        return
    fi
    unshare --net --mount --uts --ipc --pid --fork --kill-child --mount-proc \
        sh "$checkout/tests/cluster/network.sh" "$cluster" "$checkout" "$stack_dir" \
        >"$cluster/log" 2>&1 3>&- &
    echo $! >"$cluster/owner"
    eventually test -e "$cluster/ready" || { cat "$cluster/log" && false; }
    pgrep -P $! >"$cluster/login"
}

teardown_file() {
    [[ ! -e $cluster/owner ]] || kill -KILL "$(cat "$cluster/owner")"
    rm -rf "$cluster"
}

setup() {
    sandbox=$(mktemp -d)
    [[ -e $cluster/login ]] || skip "only root can make hosts out of namespaces"
    export LC_ALL=C.UTF-8 RANKLAB_WORKSPACE="$sandbox/my course"
    mkdir "$RANKLAB_WORKSPACE"
    cd "$RANKLAB_WORKSPACE" || return
    cp -R "$checkout/labs" "$checkout/solutions" .
    printf 'node%d slots=2\n' 1 2 3 >hosts
    printf 'node%d slots=1\n' 1 2 3 >single
}

login() {
    nsenter --target "$(cat "$cluster/login")" --net --mount --uts --ipc --pid \
        env -C "$PWD" HOME=/run/home "$@"
}

on() {
    login nsenter --target "$(cat "$cluster/$1")" --net --mount --uts --ipc --pid "${@:2}"
}

# As `reported`, on the cluster's login host. Usage: across STATUS COMMAND [ARG]...
across() {
    exits "$1" login ranklab "$2" --json report.json "${@:3}" </dev/null
}

# What a node has sent, by the kernel's own count.
bytes_from() {
    login cat "/sys/class/net/port${1#node}/statistics/rx_bytes"
}

# What the nodes have sent, less what went to the login host, as all of ranklab's own traffic does.
bytes_between_nodes() {
    login cat /sys/class/net/{trunk/statistics/tx,port{1,2,3}/statistics/rx}_bytes |
        awk '{ sum += NR == 1 ? -$1 : $1 } END { printf "%d\n", sum }'
}

# Runs a command as `exits 0` would, and sets $crossed to the bytes that went from node to node.
counting() {
    local before
    before=$(bytes_between_nodes)
    exits 0 "$@" </dev/null
    crossed=$(($(bytes_between_nodes) - before))
    echo "$crossed bytes crossed"
}

# A stage of each kind, and the least that its largest case must move between three hosts:
#   2.3   20,000 numbers of 4 bytes or more reach two other hosts, in each of two launches
#   11.2  each of three ranks writes 5,000 ints to both others
#   7.3   each of three ranks puts 20,000 ints
#   9.2   of two matrices of about 41 by 41 doubles, more than one matrix's worth is fetched
#   16.1  three hosts that are not beside the switches send and get 20,000 doubles, six times
declare -gA payload=([2.3]=320000 [11.2]=120000 [7.3]=240000 [9.2]=13448 [16.1]=5760000)

# Usage: crosses_the_links STAGE COMMAND..., where the command ends in ranklab.
crosses_the_links() {
    counting login "${@:2}" check "$1" --solution --json report.json ${hostfile:+--hostfile "$hostfile"}
    holds '.stages[0] | .status == "passed" and (.reason | startswith("across hosts"))'
    ((crossed >= payload[$1]))
    eventually all_are_clean
}

# No process of a run, and none of its files. A node's own are its ssh server and Slurm's daemon.
is_clean() {
    ! on "$1" ps -e -o stat=,comm= | grep -vE '^Z| (dropbear|ps|slurmd)$' &&
        ! on "$1" find /tmp /dev/shm -type f -not -path "${stack_dir:-/nonexistent}/*" | grep .
}

all_are_clean() {
    is_clean node1 && is_clean node2 && is_clean node3
}
