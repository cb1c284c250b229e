#!/usr/bin/env bats
# One-sided races. Each API's own are beside its other findings, and `make test-races` has many more.
# shellcheck disable=SC2154,SC2016

load helpers

# Usage: races SCENARIO WORDS [KIND]. The finding has the marked lines, and is gone once they are mended.
races() {
    reported 1 run -n 2 "$(built races.c)" "$1"
    holds --argjson lines "$(grep -n "<$1>" "$programs/races.c" | cut -d: -f1 | jq -s .)" --arg words "$2" \
        --arg kind "${3:-rma-race}" '
        .findings | length == 1 and (.[0] | .kind == $kind and .severity == "error" and
            ([.sites[].line] | unique) == $lines and (.message + .advice | contains($words)))'
    FIXED=1 reported 0 run -n 2 "$(built races.c)" "$1"
    holds '.findings == [] and all(.checks_off[]; contains("races in") | not)'
}

@test "the owner's own accesses race, and the finding names the call that would order them" {
    races owners_store MPI_Win_fence
    races barrier_completes_nothing MPI_Win_flush
    races shared_window MPI_Barrier
}

@test "accumulates race unless their operations agree" {
    races unlike_operations operation
}

@test "puts that overtake each other race only if their data differs" {
    races repeated_puts ucp_worker_fence missing-flush
}

@test "a writer that laps its reader races with it" {
    races lapped_reader "next step"
}

@test "a pipe of the program's own orders its ranks" {
    races told_by_a_pipe flush
}

# Seed 9's MPI program also reads a get's buffer after MPI_Win_flush_local_all, under a contended lock.
@test "a random one-sided program of each API has no finding, and its mutants' races have both lines" {
    FIRST=9 MUTANTS=3 bash "$BATS_TEST_DIRNAME/../generated_races.sh" 1
}
