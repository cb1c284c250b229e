#!/usr/bin/env bats
# lib/reference/sharp: results, traffic, quotas, falling back, and what the hosts hear of a failure.
# shellcheck disable=SC2154 # bats sets $output

load helpers

# Usage: works SCENARIO HOSTS RADIX [OPTION]...
works() {
    reported 0 run --no-strict -n "$2" --radix "$3" "${@:4}" "$(built sharp.c)" "$1"
    holds '.findings == []'
}

# Each of the first $1 hosts has printed the error $2.
all_were_told() {
    for ((host = 0; host < $1; host++)); do
        says "host $host: $2"
    done
}

# [from, to, bytes] of every link that carried a payload, in API $1.
links() {
    echo "[.traffic[] | select(.api == \"$1\" and .op == \"send\" and .bytes > 0) | [.from, .to, .bytes]]"
}

@test "every element and reduction is right in both modes, on trees of any shape" {
    UCX_TLS=sm,self works results 1 2
    UCX_TLS=sm,self works results 5 2 --strict
    UCX_TLS=tcp,self works results 7 3
    UCX_TLS=sm,self works results 6 8
}

@test "switches are processes in a tree of the radix, and each link carries the vector once each way" {
    works allreduce 5 3 --strict
    says '5 to 7 are switches: a software model'
    holds '.ranks == 5 and .switches == [{number: 5, model: "software", children: [0, 1, 2]},
           {number: 6, model: "software", children: [3, 4]}, {number: 7, model: "software", children: [5, 6]}]'
    holds "($(links ucp) | sort) ==
           ([.switches[] | .number as \$up | .children[] | [., \$up, 10000], [\$up, ., 10000]] | sort)"
    # One message asks for the group, and 40 are fragments.
    holds "all(.traffic[] | select(.api == \"ucp\"); .count == 41) and $(links mpi) == []"
}

@test "a switch holds several fragments at once, and never more than the group's slots" {
    works allreduce 4 2 --strict --trace run.rltrace
    ranklab export run.rltrace -o run.csv
    for switch in 4 5 6; do
        peak=$(awk -F, -v switch=$switch '$1 == switch && $5 == "slot" { print $2, 1; print $3, -1 }' run.csv |
            sort -n | awk '(held += $2) > peak { peak = held } END { print peak }')
        ((peak >= 2 && peak <= 4))
    done
}

@test "the result of a reduce goes down only towards its root" {
    works reduce 4 2 --strict
    holds "($(links ucp) | map(select(.[0] > .[1])) | sort) == [[5, 2, 10000], [6, 5, 10000]]"
}

@test "nobody leaves a barrier before the last has come" {
    works barrier 5 2
    holds "$(links ucp) == []"
}

@test "floating-point sums have the same bits whichever host comes first" {
    works shuffled 7 4
}

@test "the manager holds groups to its quotas, and gets back what they had" {
    works quotas 3 2
}

@test "a refused group, an unsupported operation and a run without switches use the hosts" {
    for scenario in refused product; do
        works $scenario 3 2 --strict
        holds "$(links ucp) == [] and ($(links mpi) | map(.[0]) | unique) == [0, 1, 2]"
    done
    reported 0 run -n 3 "$(built sharp.c)" no_switches
    holds '.switches == [] and .findings == []'
}

@test "a switch's memory does not grow with the message" {
    works memory 4 2
}

@test "whichever switch dies, and whenever, every host gets an error that names it" {
    delay=1
    for transport in sm tcp; do
        for victim in 4 5 6; do
            UCX_TLS=$transport,self VICTIM=$victim DELAY=$delay \
                reported 1 run --no-strict -n 4 --radix 2 "$(built sharp_faults.c)" death
            all_were_told 4 "switch $victim (software model) has died"
            holds "[.findings[] | .kind, .sites[0].rank] == [\"crash\", $victim]"
            says 'software switch'
            delay=$((delay * 5 + 77))
        done
    done
}

@test "after a death nobody waits in the fallback for a host that has given up" {
    for scenario in death_before_fallback life_after_death; do
        reported 1 run --no-strict -n 4 --radix 2 "$(built sharp_faults.c)" $scenario
        all_were_told 4 "switch 4 (software model) has died"
        holds '[.findings[].kind] == ["crash"]'
    done
}

@test "a switch that has died before the hosts come is named too" {
    reported 1 run --no-strict -n 3 --radix 2 "$(built sharp_faults.c)" dead_from_the_start
    all_were_told 3 "switch 4 (software model) has died"
}

@test "calls that differ among the hosts, and a second opening, fail on all of them" {
    for scenario in counts_differ reductions_differ; do
        ranklab run --no-strict -n 4 --radix 2 "$(built sharp_faults.c)" $scenario >out
        [[ $(grep -c "host .: the hosts' calls differ" out) == 4 ]]
    done
    exits 0 ranklab run -n 2 --radix 2 "$(built sharp_faults.c)" opened_twice
    [[ $(grep -c 'a tree can be opened only once' <<<"$output") == 2 ]]
}

@test "bad arguments are refused, and leave the tree working" {
    reported 0 run -n 2 --radix 2 "$(built sharp_faults.c)" bad_arguments
}

@test "a tree that cannot be had is refused, and one that is not used ends with the program" {
    exits 2 ranklab run --radix 1 true
    says '--radix'
    exits 2 ranklab run -n 200 --radix 2 true
    says 'at most 256 processes'
    exits 2 "$checkout/$build/libexec/ranklab-switch"
    says 'software model'
    exits 0 ranklab run -n 2 --radix 2 true
    [[ -z $(survivors) ]]
}

@test "lab 16's example moves fewer bytes from each host through the switches than by the ring" {
    reported 0 run -n 4 --radix 2 --trace run.rltrace "$checkout/lib/programs/sharp-and-ring.c"
    says 'differ in 0 of 100000'
    holds '[.traffic[] | select(.from == 0) | [.api, .bytes]] == [["mpi", 1200000], ["ucp", 800000]]'
    ranklab export run.rltrace --format perfetto -o - | grep -q '"software switch 6"'
    ranklab export run.rltrace --format svg -o - | grep -q '4 ranks, 3 software switches'
}
