# shellcheck disable=SC2154 # bats sets $output and $status
# Each file of tests gets a cluster of its own, which network.sh describes.
load ../cli/helpers

setup_file() {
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

# What a node has received from the bridge, by the kernel's own count.
bytes_into() {
    login cat "/sys/class/net/port${1#node}/statistics/tx_bytes"
}

# No process of a run, and none of its files. A node's own are its ssh server and Slurm's daemon.
is_clean() {
    ! on "$1" ps -e -o stat=,comm= | grep -vE '^Z| (dropbear|ps|slurmd)$' &&
        ! on "$1" find /tmp /dev/shm -type f -not -path "${stack_dir:-/nonexistent}/*" | grep .
}

all_are_clean() {
    is_clean node1 && is_clean node2 && is_clean node3
}
