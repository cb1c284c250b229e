#!/usr/bin/env bats
# The counts and the shaped links of `ranklab bench sharp`. Its speeds are not judged here.
# shellcheck disable=SC2154 # bats sets $output

load helpers

@test "the benchmark finds the formulas' bytes and steps for 4 to 32 hosts, and its links are shaped" {
    exits 0 ranklab bench sharp --json report.json
    holds '[.rows[] | select(.unit != "ms") | .ours == .theirs] | length == 32 and all'
    holds '[.rows[] | select(.case == "32 hosts, network") | .ours] == [30720, 6]'
    holds '[.rows[] | select(.case == "32 hosts, ring") | .ours] == [59520, 62]'
    [[ $output != *'shaped links are skipped'* ]] || skip "${output##*skipped. }"
    # Load can only slow it down, so this is no timed test: nothing may beat the bare wire.
    holds '[.rows[] | select(.peer | endswith("Mbit/s")) | .ratio < 1] == [true, true]'
}
