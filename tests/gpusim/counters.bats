#!/usr/bin/env bats
# Counts for each kernel and each line, against ones worked out by hand.

load helpers

# Usage: line_has MARK CONDITION
line_has() {
    holds ".kernels[0].lines[] | select(.line == $(marked counters "$1")) | $2"
}

@test "requests and sectors: dense, shifted, strided, broadcast and wide" {
    reported 0 counters sectors
    line_has gather '.global_requests == 9 and .global_sectors == 8 + 10 + 64 + 2 + 16'
    line_has scatter '.global_requests == 9 and .global_sectors == 4 * 8 + 16'
    holds '.kernels[0] | .name == "gather" and .launches == 5 and .global_sectors == 148'
}

@test "a column of a 32-wide tile conflicts 31 times in each warp" {
    reported 0 counters unpadded
    line_has column '.bank_conflicts == 31 * 32'
    line_has barrier '.barriers == 1'
    holds '.kernels[0] | .name == "tiles::read_column" and .bank_conflicts == 31 * 32'
}

@test "padding removes the conflicts, for doubles too" {
    reported 0 counters padded
    holds '.kernels[0] | .launches == 2 and .bank_conflicts == 0'
}

@test "a branch diverges only where it splits a warp, and a broadcast is no conflict" {
    reported 0 counters by_thread
    line_has branch '.divergent_branches == 3 * 4'
    holds '.kernels[0] | .name == "branch" and .barriers == 3 and .bank_conflicts == 0'
    reported 0 counters by_warp
    holds '.kernels[0].divergent_branches == 0'
}
