#!/usr/bin/env bats
# The MPI standard's rules: each broken, each kept, and both at random.
# shellcheck disable=SC2154,SC2016

load helpers

# As a program that ranklab did not build, so its loads and stores are not seen.
build() {
    mpicc -g -fsanitize=address -fopenmp "${@:2}" "$programs/$1.c" -o "$1"
}

# Usage: marked_line FILE MARK
marked_line() {
    awk -v mark="<$2>" 'index($0, mark) { print NR + 1 }' "$1"
}

# The exit status for a finding's kind.
status_of() {
    [[ $1 == leak ]] && echo 0 || echo 1
}

# Breaks each rule of a program in turn.
each_is_found() {
    local source=$programs/$1.c name kind other program
    build "$1"
    reported 0 run -n 3 "$(built "$1.c")"
    holds '.findings == []'
    reported 0 run -n 3 --strict "./$1"
    holds '.findings == []'
    says "$(grep -c ^RULE "$source") rules"
    reported 0 run --no-strict -n 3 "./$1"
    holds '.findings == []'
    while read -r name; do
        echo "rule: $name"
        kind=$(grep -o "<$name [a-z-]*>" "$source" | grep -v ' other>' | tr -d '>' | cut -d' ' -f2)
        other=$(marked_line "$source" "$name other")
        # These take the compiler's help.
        case $name in
        read_too_soon | read_before_flush | written_between_starts | two_threads_put) program=$(built "$1.c") ;;
        *) program=./$1 ;;
        esac
        reported "$(status_of "$kind")" run -n 3 --strict "$program" "$name"
        holds "(.findings | length == 1) and (.findings[0] | .kind == \"$kind\" and
               ([$(marked_line "$source" "$name $kind")${other:+, $other}] - [.sites[].line] == []))"
        says "$(sed -nE "s|.*<$name $kind> ?(.*[^ ])? \*/|\1|p" "$source")"
    done < <(sed -n 's/^RULE(\(.*\))$/\1/p' "$source")
}

@test "each rule for messages is found broken at its lines, and its look-alike passes" {
    each_is_found rules_messages
}

@test "each rule for collectives and windows is found broken, and its look-alike passes" {
    each_is_found rules_together
}

@test "each rule for locks and exposures is found broken, and its look-alike passes" {
    each_is_found rules_epochs
}

@test "each rule for handles and two groups is found broken, and its look-alike passes" {
    each_is_found rules_handles
}

@test "each rule for arguments is found broken in plain words, and its look-alike passes" {
    each_is_found rules_arguments
}

@test "each rule for displacements and small handles is found broken, and its look-alike passes" {
    each_is_found rules_memory
}

@test "a long double may live in memory that MPI allocates, unless the program misplaces it" {
    build alignment -fsanitize=undefined
    reported 0 run -n 2 ./alignment
    holds '.findings == []'
    never_says misaligned
    reported 1 run -n 2 ./alignment misplaced
    found_at memory alignment.c misplaced
}

@test "each rule for files is found broken, and its look-alike passes" {
    each_is_found rules_files
}

@test "each rule for threads is found broken, and its look-alike passes" {
    each_is_found rules_threads
}

@test "cancelled and freed requests end, deliver their data and have no finding" {
    build abandoned
    for scenario in small_sends freed_receives cancelled_receives; do
        reported 0 run --no-strict -n 2 ./abandoned $scenario
        holds '.findings == []'
    done
    for scenario in small_sends large_sends freed_receives cancelled_receives; do
        reported 0 run -n 2 --strict ./abandoned $scenario
        holds '.findings == []'
    done
    hangs "warning, no-progress" 3 -n 2 --strict ./abandoned synchronous_send
    found_at no-progress abandoned.c synchronous_send
    says "Open MPI cancels no send"
}

@test "correct programs that order themselves in roundabout ways have no finding" {
    build lookalikes
    while read -r scenario; do
        reported 0 run --strict ./lookalikes "$scenario"
        holds '.findings == []'
    done < <(sed -n 's/^SCENARIO(\(.*\))$/\1/p' "$programs/lookalikes.c")
    THREADED_RANK=1 reported 0 run --strict ./lookalikes two_halves
    holds '.findings == []'
}

@test "a neighbourhood collective counts the shares that each rank gives" {
    build rules_handles
    reported 0 run --no-strict -n 3 ./rules_handles
    holds '[.traffic[] | select(.op | contains("neighbor")) | [.op, .bytes]] | unique ==
           [["ineighbor_alltoall", 16], ["neighbor_alltoallv", 8]]'
}

@test "a program that also calls MPI by its PMPI_ names has no finding" {
    for start in MPI_Init PMPI_Init; do
        build abandoned -DBYPASS -DMPI_Init=$start
        reported 0 run -n 2 --strict ./abandoned past_the_probe
        holds '.findings == [] and [.traffic[] | select(.op == "send") | .count] == [2, 2]'
        holds '.checks_off | any(contains("PMPI_"))'
    done
}

@test "a finding quotes the arguments, and both ends' ranks" {
    build rules_messages
    build rules_together
    reported 1 run -n 3 --strict ./rules_messages too_long
    says "rank 0 sends 5 MPI_INT, but the receive has room for only 4 MPI_INT"
    holds '[.findings[0].sites[].rank] == [1, 0]'
    reported 1 run -n 3 --strict ./rules_messages bad_tag
    says "the tag -7"
    reported 1 run -n 3 --strict ./rules_together bitwise_reals
    says "MPI_BAND does not apply to MPI_DOUBLE"
    reported 1 run --no-strict -n 3 ./rules_together one_buffer
    says "MPI_Reduce is given the same buffer"
    says MPI_IN_PLACE
    reported 1 run --no-strict -n 3 ./rules_messages one_too_many
    holds '.findings[0].kind == "unreceived-message"'
}

@test "unordered puts are an error in every API, and ordered ones are not" {
    for api in mpi ucp ofi; do
        reported 1 run -n 3 --strict "$programs/conflicting_accesses.c" $api race
        holds '[.findings[] | [.kind, .severity, [.sites[].rank]]] == [["rma-race", "error", [1, 2]]]'
        reported 0 run -n 3 --strict "$programs/conflicting_accesses.c" $api correct
        holds '.findings == []'
    done
}

# SEEDS=N tries more.
@test "random correct programs have no finding, and 95% of their mutants are caught" {
    build generated
    local seeds=${SEEDS:-40} caught=0
    for seed in $(seq $((seeds / 2))); do
        reported 0 run -n $((4 + seed % 3)) --strict --seed "$seed" ./generated "$seed"
        holds '.findings == []'
    done
    for seed in $(seq "$seeds"); do
        run_until "warning, no-progress" 3 -n $((4 + seed % 3)) --strict --seed "$seed" ./generated "$seed" mutant
        says "fault: "
        # Running out of time, or a crash, explains nothing.
        if jq -e '.findings[0] | .sites[0].line != null and
                  (.kind | IN("timeout", "no-progress", "crash") | not)' report.json >/dev/null; then
            caught=$((caught + 1))
        else
            echo "# missed seed $seed: $(grep -o 'fault: .*' <<<"$output")" >&3
        fi
    done
    echo "# $caught of $seeds mutants caught" >&3
    ((caught * 100 >= seeds * 95))
}

# Prints the program in docs/findings.md for kind $1, without the lines that begin with $2.
example() {
    awk -v heading="### \`$1\`" -v dropped="$2" '
        /^#+ / { chosen = $0 == heading }
        /^```/ { block = substr($0, 4); next }
        block == "c" { frame[++lines] = $0 }
        block == "diff" && chosen && index($0, dropped) != 1 { body = body substr($0, 2) "\n" }
        END { for (i = 1; i <= lines; i++) print (frame[i] ~ /the example/ ? body : frame[i]) }
    ' "$checkout/docs/findings.md"
}

@test "each example in the manual has its finding, and its fix has none" {
    mapfile -t kinds < <(sed -n 's/^### `\(.*\)`$/\1/p' "$checkout/docs/findings.md")
    ((${#kinds[@]} >= 12))
    for kind in "${kinds[@]}"; do
        example "$kind" + >wrong.c
        reported "$(status_of "$kind")" run -n 2 --strict wrong.c
        holds "[.findings[] | [.kind, .sites[0].file]] == [[\"$kind\", \"wrong.c\"]]"
        example "$kind" - >right.c
        reported 0 run -n 2 --strict right.c
        holds '.findings == []'
    done
}

@test "any call before MPI_Init or after MPI_Finalize is named" {
    readelf -rW "$(pkg-config --variable=libdir ompi-c)/libmpi.so" |
        grep -q -E '(JUMP_SLOT|GLOB_DAT).*_are_fatal_comm_handler' ||
        skip "this Open MPI binds its error handler inside the library"
    for order in 'before MPI_Init' 'after MPI_Finalize'; do
        printf '#include <mpi.h>\nint main(void) { MPI_Datatype t; %s\n%s }\n' \
            "$([[ $order == before* ]] || echo 'MPI_Init(0, 0); MPI_Finalize();')" \
            'MPI_Type_contiguous(2, MPI_INT, &t);' >order.c
        reported 1 run --no-strict -n 2 order.c
        holds '[.findings[] | [.kind, .sites[0].line]] == [["call-order", 3]]'
        says "$order"
        never_says '***'
    done
}

@test "unusual but correct programs have no finding, with threads or without" {
    build unusual
    for options in --strict --no-strict; do
        reported 0 run $options ./unusual
        holds '.findings == []'
        reported 0 run $options ./unusual threads
        holds '.findings == []'
    done
}
