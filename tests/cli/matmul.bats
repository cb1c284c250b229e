#!/usr/bin/env bats
# lib/reference/matmul: its results, its traffic and its refusals.
# shellcheck disable=SC2154 # set in helpers.bash
load helpers

# Usage: scenario RANKS NAME [OPTION]...
scenario() {
    reported 0 run --no-strict -n "$1" --timeout 600 "${@:3}" "$(built matmul.c)" "$2"
    holds '.findings == [] and .dropped_events == 0'
}

# Usage: multiplies RANKS ARGUMENT...; the demonstration program checks its own result.
multiplies() {
    reported 0 run -n "$1" --strict "$(built "$checkout/lib/programs/matmul.c")" "${@:2}"
    holds '.findings == []'
}

# All ranks together move $2 words, all of them by operation $1.
moves() {
    holds "([.traffic[].op] | unique) == [\"$1\"] and ([.traffic[].bytes] | add) == 8 * ($2)"
}

@test "every algorithm agrees with a serial dgemm on 1 to 9 ranks" {
    for ranks in 1 2 3 4 5 6 7 8 9; do
        UCX_TLS=sm,self scenario $ranks agrees_with_serial --strict
    done
}

@test "they agree over tcp, over MPI and over libfabric" {
    UCX_TLS=tcp,self scenario 4 agrees_with_serial --strict
    for ranks in 1 3 8 9; do
        API=mpi scenario $ranks agrees_with_serial --strict
    done
    holds '[.traffic[] | select(.op == "get") | .api] | unique == ["mpi"]'
    API=ofi FI_PROVIDER=shm scenario 4 agrees_with_serial --strict
    API=ofi FI_PROVIDER=tcp scenario 3 agrees_with_serial --strict
    holds '[.traffic[] | select(.op == "get") | .api] | unique == ["ofi"]'
}

@test "the error bound fails a NaN" {
    scenario 2 nan_is_not_right
}

@test "each rank's bytes in the trace are the sum over its task list" {
    for ranks in 4 7; do
        scenario $ranks bytes_of_tasks --strict
        [[ $(grep -c 'planned: ' <<<"$output") == "$ranks" ]]
        while read -r _ rank bytes; do
            holds "[.traffic[] | select(.from == $rank and .op == \"get\") | .bytes] | add == $bytes"
        done < <(grep -o 'planned: .*' <<<"$output")
    done
}

@test "SRUMMA and SUMMA move mk(q - 1) + nk(p - 1) words" {
    multiplies 6 srumma 12 18 30 --grid 2x3 --node 1
    moves get '12 * 30 * 2 + 18 * 30'
    multiplies 6 summa 12 18 30 --grid 2x3
    moves send '12 * 30 * 2 + 18 * 30'
}

@test "the ring, Fox, Cannon and DNS move what lab 5 says" {
    multiplies 4 systolic 12 --grid 4x1
    moves send '3 * 144'
    multiplies 9 fox 12 --grid 3x3
    moves send '4 * 144'
    multiplies 9 cannon 12 --grid 3x3
    moves send '4 * 144 + 4 * 144 / 3'
    multiplies 8 dns 12 --grid 2x2
    moves send '(2 * 2 + 3 * 4) * 36'
}

@test "ranks of one node read each other in place, and the rest by get" {
    UCX_TLS=sm,self multiplies 6 srumma 12 --grid 6x1 --node 3
    holds '(.traffic | length) == 18 and all(.traffic[]; (.from < 3) != (.to < 3))'
    UCX_TLS=sm,self multiplies 6 srumma 12 --grid 6x1
    holds '.traffic == []'
}

@test "the next task's gets are outstanding across each product" {
    scenario 4 gets_are_outstanding --strict
}

@test "the shift gives the ranks of a row or column different starts" {
    scenario 9 shift_spreads_the_readers
}

@test "the cut follows the shape" {
    scenario 1 cut_follows_the_shape
}

@test "SRUMMA and SUMMA need only a few panels of memory" {
    scenario 4 memory_is_a_few_panels
}

@test "a refusal says why, names the nearest rank counts, and leaves C whole" {
    scenario 6 refusals
    says "Cannon's algorithm needs a square number of ranks, not 6: the nearest are 4 and 9"
    says "Fox's algorithm needs a square number"
    says "the DNS algorithm needs a cubic number of ranks, not 6: the nearest are 1 and 8"
    says "Berntsen's algorithm needs a cubic number"
    says "each side must be from 0 to 134217728"
    says "op(A) is 7 by 5, op(B) is 7 by 6 and C is 5 by 6"
}

@test "no two libraries export the same function" {
    # The probe is preloaded, so its function would silently stand in for a library's.
    for library in "$checkout"/build/lib/*.so; do
        [[ $library == *-solo.so ]] || nm -D --defined-only --format=just-symbols "$library"
    done | grep '^rl_' | sort >symbols
    grep -qx rl_srumma symbols
    exits 0 uniq -d symbols
    [[ -z $output ]]
}

@test "the manual's example runs" {
    # shellcheck disable=SC2016 # Markdown's own backquotes
    sed -n '/^```c$/,/^```$/{/^```$/q;/^```/!p}' "$checkout/docs/library.md" >gram.c
    reported 0 run -n 3 --strict gram.c
    says "c[0][0] = 5000"
    holds '.findings == []'
}
