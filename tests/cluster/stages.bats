#!/usr/bin/env bats
# Stages on three hosts that share no files. The kernel's counters show where the bytes went.
# shellcheck disable=SC2154 # set by bats and in helpers.bash
load helpers

@test "what ranklab itself sends does not count as crossing the links" {
    counting login ranklab run -n 6 --hostfile hosts true
    ((crossed < 2000))
}

@test "an MPI stage crosses the links" {
    hostfile=hosts crosses_the_links 2.3 ranklab
}

@test "a libfabric stage crosses the links" {
    hostfile=hosts crosses_the_links 11.2 ranklab
}

@test "a UCP RMA stage crosses the links" {
    hostfile=hosts crosses_the_links 7.3 ranklab
}

@test "a SRUMMA stage crosses the links" {
    hostfile=hosts crosses_the_links 9.2 ranklab
}

@test "a SHARP stage crosses the links" {
    hostfile=hosts crosses_the_links 16.1 ranklab
}

@test "make lab-N takes a hostfile, finds the ring's deadlock at its line, and saves no progress" {
    cp labs/01-*/.starters/4-ring.c labs/01-*/
    exits 0 login make -C "$checkout" lab-1 STAGE=4 HOSTFILE="$PWD/hosts"
    says 'deadlock (4 ranks'
    says '0 → 1 → 2 → 3 → 0'
    says "4-ring.c:$(grep -n 'MPI_Send(' labs/01-*/4-ring.c | cut -d: -f1)"
    cp solutions/01-*/2-whoami.c labs/01-*/
    across 0 check 1.2 --hostfile hosts
    holds '.stages[0].reason == "across hosts"'
    reported 0 list
    holds '.stages[1].status == "todo"'
}

@test "a stage that needs shared memory says that it stayed on one host" {
    across 0 check 7.4 --solution --hostfile hosts
    holds '.stages[0].reason == "on one host"'
}

@test "verbs on hosts that have no RDMA device are refused, and not blamed on the answer" {
    for stage in 7.3 11.2; do
        exits 3 login ranklab check "$stage" --solution --hostfile hosts --transport verbs
        says 'has no RDMA device'
    done
    exits 2 ranklab check 7.3 --transport verbs
    exits 2 ranklab check 7.3 --hostfile hosts --transport pigeon
    RANKLAB_SLOWDOWN=0 exits 2 ranklab check 7.3 --hostfile hosts
}
