#!/usr/bin/env bats
# The libfabric probe on correct programs, and lib/reference/comm's libfabric back end.
# shellcheck disable=SC2154 # helpers.bash sets the paths
load helpers

# Usage: passes 'SCENARIO...' [FILTER]; on each of $providers, with --strict and without.
# Starting libfabric takes far longer than a scenario, so several share a run.
passes() {
    for provider in ${providers:-tcp shm}; do
        for strict in --strict --no-strict; do
            # shellcheck disable=SC2086 # several words
            FI_PROVIDER=$provider reported 0 run -n 2 $strict "$(built ofi_correct.c)" $1
            holds ".findings == [] and ${2:-true}"
            # One that turned checks off would hide the next one's findings.
            [[ $1 != *' '* ]] || never_says "cannot follow"
        done
    done
}

# A filter: rank 0's libfabric traffic is the rows $1, each [op, to, count, bytes].
sends() {
    echo "([.traffic[] | select(.api == \"ofi\" and .from == 0) | [.op, .to, .count, .bytes]] | sort) == $1"
}

# Usage: conforms PROVIDER OPTION...
conforms() {
    FI_PROVIDER=$1 reported 0 run "${@:2}" "$(built comm.c)" ofi
    holds '.findings == [] and ([.traffic[] | .api + " " + .op] | unique) ==
           ["ofi atomic", "ofi get", "ofi put", "ofi send"]'
}

@test "lib/reference/comm's libfabric back end conforms on tcp and on shm" {
    conforms tcp -n 1 --strict
    for provider in tcp shm; do
        conforms $provider -n 3 --strict
        conforms $provider -n 2 --no-strict
    done
}

@test "it conforms for a lone rank on shm" {
    pkg-config --atleast-version 1.12 libfabric || skip "libfabric 1.11 sends nothing to itself behind a long message"
    conforms shm -n 1 --strict
}

@test "a scalable endpoint is not followed, and the run says so" {
    fi_info -l | grep -q '^sockets:' || skip "only the sockets provider has scalable endpoints"
    FI_PROVIDER=sockets reported 0 run -n 1 "$(built ofi_correct.c)" scalable
    holds 'any(.checks_off[]; contains("a call that it cannot follow"))'
}

@test "the back end conforms under a network card's modes" {
    FI_PROVIDER=shm reported 0 run -n 3 --strict "$programs/ofi_card.c" ofi
    holds '.findings == []'
}

@test "every form of a message, a write, a read and an atomic is counted exactly" {
    passes 'messages rma atomics' \
        "$(sends '[["atomic", 1, 10, 80], ["get", 1, 3, 384], ["put", 1, 6, 168], ["send", 1, 6, 168]]')"
}

@test "so is every form of a tagged message, and spare receives are nothing" {
    passes 'tagged spare_receives' "$(sends '[["send", 1, 6, 168]]')"
}

@test "each way of knowing that a write has landed passes" {
    local ways='landed_by_delivery_complete landed_by_ordering landed_by_remote_data watched'
    providers=tcp passes "$ways"
    providers=shm passes "$ways landed_by_counter fetch_beside_counter"
}

@test "so does a fence with FI_DELIVERY_COMPLETE, by a completion at either end" {
    fi_info -l | grep -q '^sockets:' || skip "only the sockets provider has FI_FENCE"
    providers=sockets passes 'landed_by_fence told_behind_fence fetch_beside_counter'
}

@test "a refused write reaches nothing, and so races with nothing" {
    FI_PROVIDER=tcp reported 0 run -n 3 --strict "$(built ofi_correct.c)" refused_in_anothers_turn
    holds '.findings == [] and [.traffic[] | [.op, .from, .count]] == [["put", 1, 1], ["put", 2, 1]]'
}

@test "sends that only a counter completes are counted" {
    passes counted_sends "$(sends '[["send", 1, 20, 160]]')"
}

@test "a counter, a multi-receive and a claim order writes as an entry does" {
    local ordered='all(.checks_off[]; contains("races in the rest") | not)'
    passes all_by_counter "$ordered"
    providers=tcp passes told_by_multi_receive_and_claim "$ordered"
}

@test "plain contexts, multi-receive, other addressing, threads and closing at exit pass" {
    providers=tcp passes 'plain_contexts other_addressing threads'
    providers=shm passes 'plain_contexts other_addressing closed_at_exit'
    passes multi_receive
}

@test "a refused call may be tried again much later, from a copy" {
    providers=shm passes backlog "$(sends '[["send", 1, 1, 32]]')"
}

@test "--strict refuses the same calls for the same seed, and counts none of them" {
    refused() {
        FI_PROVIDER=shm ranklab run -n 1 --json report.json "$@" "$(built ofi_correct.c)" refusals |
            grep 'done$'
    }
    first=$(refused --strict --seed 1)
    holds "$(sends '[["send", 0, 65, 513]]')"
    [[ $first == *"refused 1, refused"* ]]
    [[ $(refused --strict --seed 1) == "$first" ]]
    [[ $(refused --strict --seed 2) != "$first" ]]
    [[ $(refused --no-strict --seed 1) != *refused* ]]
}

@test "fi_pingpong's bytes match its arguments" {
    # It ends with one message of 4 bytes each way.
    for options in "-p tcp -e rdm" "-p shm -e rdm -m tagged -c" "-p tcp -e msg"; do
        for strict in --strict --no-strict; do
            # shellcheck disable=SC2086 # several words
            reported 0 run -n 2 $strict sh "$checkout/lib/programs/ofi-pingpong.sh" $options -I 50 -S 20000
            holds '.findings == [] and ([.traffic[] | [.api, .op, .from, .to, .count, .bytes]] | sort) ==
                   [["ofi", "send", 0, 1, 51, 1000004], ["ofi", "send", 1, 0, 51, 1000004]]'
        done
    done
}

@test "what MPI does on libfabric is not the program's traffic" {
    ompi_info --parsable | grep -q '^mca:mtl:ofi:' || skip "this Open MPI cannot run on libfabric"
    OMPI_MCA_pml=cm OMPI_MCA_mtl=ofi OMPI_MCA_mtl_ofi_provider_include='tcp;ofi_rxm' \
        reported 0 run -n 2 --strict "$(built comm.c)" mpi
    holds '.findings == [] and ([.traffic[].api] | unique) == ["mpi"]'
}
