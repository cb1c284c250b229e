#!/usr/bin/env bats
# lib/reference/coll: right results on seeded cases, and the traffic that each algorithm promises.
# shellcheck disable=SC2154 # helpers.bash sets the paths

load helpers

# Usage: conforms BACK_END OPTION...
conforms() {
    reported 0 run --no-strict "${@:2}" "$(built coll.c)" "$1"
    holds '.findings == []'
}

# Usage: allreduce RANKS auto|tree|doubling|ring|hierarchy BYTES
allreduce() {
    declare -A numbers=([auto]=0 [tree]=1 [doubling]=2 [ring]=3 [hierarchy]=4)
    ALGORITHM=${numbers[$2]} BYTES=$3 conforms once -n "$1" --strict
}

sent_by_each='[.traffic | group_by(.from)[] | [(map(.count) | add), (map(.bytes) | add)]]'

@test "collectives are right over MPI, on any number of ranks" {
    for ranks in 1 2 3 7 8; do
        conforms mpi -n $ranks --strict
    done
}

@test "collectives are right over UCP, with shared memory and without" {
    UCX_TLS=sm,self conforms ucp -n 2
    UCX_TLS=sm,self conforms ucp -n 5 --strict
    UCX_TLS=tcp,self conforms ucp -n 4 --strict
}

@test "collectives are right over libfabric" {
    FI_PROVIDER=tcp conforms ofi -n 3 --strict
    FI_PROVIDER=shm conforms ofi -n 4
}

@test "an invalid collective is refused before anything is sent" {
    conforms refusals -n 2 --strict
    holds '[.traffic[] | select(.op == "send")] == []'
}

@test "ring, doubling and tree send the messages and bytes of their formulas" {
    allreduce 5 ring 4000
    holds "$sent_by_each == [range(5) | [8, 6400]]"
    allreduce 8 doubling 4000
    holds "$sent_by_each == [range(8) | [3, 12000]]"
    allreduce 4 tree 4000
    holds "$sent_by_each == [[2, 8000], [1, 4000], [2, 8000], [1, 4000]]"
}

@test "only leaders cross nodes, and a node that shares memory sends nothing within" {
    export RANKS_PER_NODE=3
    UCX_TLS=sm,self allreduce 6 hierarchy 4000
    holds '[.traffic[] | [.from, .to, .bytes]] == [[0, 3, 4000], [3, 0, 4000]]'
    UCX_TLS=tcp,self allreduce 6 hierarchy 4000
    holds '[.traffic[] | select((.from < 3) != (.to < 3)) | [.from, .to]] == [[0, 3], [3, 0]]'
}

@test "left to choose, a short vector goes by doubling and a long one by the ring" {
    export UCX_TLS=tcp,self
    allreduce 4 auto 8
    holds "$sent_by_each == [range(4) | [2, 16]]"
    allreduce 4 auto 400000
    holds "$sent_by_each == [range(4) | [6, 600000]]"
}

@test "a UCC reduction orders the others before its root and no more, and holds its buffers" {
    grep -q '^APIS :=.* ucc' "$checkout/$build/config.mk" || skip "this stack has no UCC"
    reported 0 run -n 2 "$programs/ucc_order.c" 1
    holds '.findings == [] and .checks_off == []'
    reported 1 run -n 2 "$programs/ucc_order.c" 0
    found_at rma-race ucc_order.c put
    reported 1 run -n 2 "$programs/ucc_order.c" 1 early
    found_at buffer-in-use ucc_order.c early
}

@test "a UCC collective of any shape counts the bytes that each rank contributes" {
    grep -q '^APIS :=.* ucc' "$checkout/$build/config.mk" || skip "this stack has no UCC"
    reported 0 run -n 2 "$programs/ucc_shapes.c"
    holds '[.traffic[] | select(.api == "ucc")] | group_by(.op) | map([.[0].op, (sort_by(.from)[] | .bytes)]) ==
           [["allgather", 16, 16], ["allgatherv", 8, 24], ["alltoall", 16, 16],
            ["alltoallv", 16, 16], ["gather", 8, 8], ["gatherv", 4, 12],
            ["reduce_scatter", 16, 16], ["reduce_scatterv", 16, 16], ["scatterv", 16, 0]]'
}
