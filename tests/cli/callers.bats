#!/usr/bin/env bats
# A finding inside a helper, a template or a header shows how the program got there.
# shellcheck disable=SC2154

load helpers

setup_file() {
    ranklab c++ -fopenmp "$programs/callers.cpp" -o "$BATS_FILE_TMPDIR/callers"
}

line_of() {
    grep -hn "// <$1>" "$programs"/callers.[ch]pp | cut -d: -f1
}

# Usage: site_is INDEX FUNCTION:MARK...; its own line first, and then its callers.
site_is() {
    local index=$1 frame wanted=
    for frame in "${@:2}"; do
        wanted+="${wanted:+,}[\"${frame%:*}\", $(line_of "${frame##*:}")]"
    done
    holds ".findings[0].sites[$index] | [., .callers[] | [.function, .line]][:$(($# - 1))] == [$wanted]"
}

@test "each rank of a deadlock shows its own way to the call" {
    reported 1 run -n 2 "$BATS_FILE_TMPDIR/callers" deadlock
    site_is 0 'grid::Ring<double>::pass:pass' exchange:exchange deadlock:even main:main
    site_is 1 'grid::Ring<double>::pass:pass' exchange:exchange exchange:recursion deadlock:odd main:main
    holds '.findings[0].sites[0] | .call == "MPI_Send" and (.file | endswith("callers.hpp"))'
    says "in grid::Ring<double>::pass"
    says "called from main at $programs/callers.cpp:$(line_of main)"
}

@test "a helper's earlier callers are not blamed" {
    reported 1 run -n 2 "$BATS_FILE_TMPDIR/callers" skipped
    site_is 0 wait_for_all:barrier skipped:surplus
}

@test "a lambda and an OpenMP region have names, and the standard library's frames are left out" {
    reported 1 run -n 2 "$BATS_FILE_TMPDIR/callers" overrun
    site_is 0 'a lambda in overrun:lambda' overrun:sort
    reported 1 run -n 2 "$BATS_FILE_TMPDIR/callers" region
    site_is 0 'an OpenMP region in Solver::sweep:region'
}

@test "an exception that nothing catches is shown where it is thrown, with its text" {
    reported 1 run -n 2 "$BATS_FILE_TMPDIR/callers" exception
    site_is 0 fetch:throw worker:worker
    holds '(.findings | length == 1) and (.findings[0] | .kind == "crash" and
           (.message | test("std::out_of_range is thrown and never caught: .*range_check")))'
}
