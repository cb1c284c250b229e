#!/usr/bin/env bats
# ranklab export, and traces that cannot be used.
# shellcheck disable=SC2154 # the helpers set the paths
load helpers

@test "each format holds the run's messages" {
    exits 0 ranklab run --strict -n 3 --trace t.rltrace "$paced" 5 0
    exits 0 ranklab export t.rltrace --format perfetto -o report.json
    holds '[.traceEvents[] | select(.ph == "B" and .name == "MPI_Isend")] | length == 15'
    holds '.traceEvents | (map(select(.ph == "B")) | length) == (map(select(.ph == "E")) | length)'
    # shellcheck disable=SC2016 # jq's own variable
    holds '.traceEvents | (map(select(.ph == "s").id) | sort) as $sent
           | ($sent | unique | length) == 15 and $sent == (map(select(.ph == "f").id) | sort)'
    exits 0 ranklab export t.rltrace -o t.csv
    [[ $(awk -F, '$9 == 1 && $6 == ($1 + 1) % 3 && $3 >= $2 { bytes += $7 } END { print bytes }' t.csv) == 60 ]]
    exits 0 ranklab export t.rltrace -o t.svg
    xmllint --noout t.svg
    [[ $(grep -c '>20 B<' t.svg) == 3 ]]
    grep -q '60 B in 15 messages' t.svg
}

@test "UCP's messages have their arrows too" {
    exits 0 ranklab run -n 2 --trace t.rltrace "$checkout/tests/cli/programs/ucp_correct.c" receive_at_once
    exits 0 ranklab export t.rltrace --format csv -o t.csv
    exits 0 ranklab export t.rltrace --format perfetto -o report.json
    local sends
    sends=$(grep -c ,ucp,send, t.csv)
    holds "[.traceEvents[] | select(.cat == \"message\")] | group_by(.ph) | map([.[0].ph, length]) ==
           [[\"X\", 2 * $sends], [\"f\", $sends], [\"s\", $sends]]"
}

@test "a send that never finished is exported with no end" {
    exits 0 ranklab export "$deadlock" --format csv -o -
    [[ $(grep -cE '^[012],[0-9]+,,mpi,send,[012],4,0,1,0,"MPI_Send","ring.c",9,"main"' <<<"$output") == 3 ]]
}

@test "a program's text stays text in every format" {
    name=$'=1+"<b>&\e[31m.c'
    cp "$paced" "./$name"
    exits 0 ranklab run -n 2 --trace t.rltrace "$name" 1 0
    for format in perfetto csv svg; do
        exits 0 ranklab export t.rltrace --format "$format" -o "t.$format"
        [[ $(<"t.$format") != *$'\e'* ]]
    done
    grep -qF '"'\''=1+""<b>&\x1b[31m.c"' t.csv
    xmllint --noout t.svg
    grep -qF '&lt;b&gt;&amp;' t.svg
    jq -e 'any(.traceEvents[]; .args.file == "=1+\"<b>&\\x1b[31m.c")' t.perfetto
}

@test "a cut trace is used up to the cut" {
    head -c "$(($(wc -c <"$deadlock") - 100))" "$deadlock" >cut.rltrace
    exits 0 ranklab export cut.rltrace --format csv -o -
    says 'cut short'
    says MPI_Send
    start 'ranklab tui cut.rltrace'
    shows 'the trace is cut short'
    shows '12 B in 3 messages'
}

overwrite() {
    cp "$deadlock" "$1"
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "a corrupt, a newer, a foreign and a missing trace are refused by name" {
    overwrite corrupt 16 '\001'
    overwrite newer 8 '\002'
    head -c 20 "$deadlock" >stub
    for refusal in 'corrupt is damaged at byte 16' 'newer is in a newer trace format' \
        'stub is cut short' 'labs is not an ordinary file' "$ring is not a ranklab trace"; do
        exits 2 ranklab tui "${refusal%% *}"
        says "$refusal"
        exits 2 ranklab export "${refusal%% *}" -o t.csv
        says "$refusal"
    done
    exits 2 ranklab tui absent
    says 'cannot read absent'
    [[ ! -e t.csv ]]
}

@test "bad usage is explained, and neither the trace nor a source file is overwritten" {
    cp "$deadlock" t.rltrace
    exits 2 ranklab export t.rltrace --format png -o t.png
    says 'perfetto|csv|svg'
    exits 2 ranklab export t.rltrace --format csv
    exits 2 ranklab export t.rltrace --format csv -o ./t.rltrace
    cmp t.rltrace "$deadlock"
    exits 2 ranklab export t.rltrace --format csv -o "$ring"
    exits 3 ranklab export t.rltrace --format csv -o /dev/full
    exits 2 ranklab tui --view pie t.rltrace
    says 'choose from course, matrix, timeline'
}
