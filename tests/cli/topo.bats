#!/usr/bin/env bats
# lib/reference/topo, and the program that shows it.
# shellcheck disable=SC2154 # set in helpers.bash
load helpers

passes() {
    exits 0 ranklab run -n 1 "$(built topo.c)" "$1"
}

@test "counts, caches and both placements agree with arithmetic on 200 synthetic machines" {
    passes regular_machines
}

@test "machines with no cores, several kinds of memory, or shuffled numbers" {
    passes odd_machines
}

@test "an uneven share of a machine, read from XML, is filled before any core is shared" {
    passes part_of_a_machine
}

@test "bad descriptions, files, cores and sizes are refused" {
    passes bad_input
}

@test "the kernel confirms a binding to each core" {
    passes binding
}

@test "the kernel confirms each memory policy, and that a page has no node until it is written" {
    passes pages
    [[ $output != *"no NUMA calls"* ]] || skip "this system refuses the NUMA calls"
}

@test "placement.c binds on this machine, and only plans on an imagined one" {
    local program=$checkout/lib/programs/placement.c
    exits 0 ranklab run -n 2 --strict "$program"
    never_says "not bound"
    exits 0 ranklab run -n 3 "$program" spread "pack:2 [numa] core:4 pu:2"
    says "packages: 2, NUMA nodes: 2, cores: 8, CPUs: 16"
    says "1        1     1     4    8   not bound"
    exits 1 ranklab run -n 1 "$program" spread nonsense
    says "cannot open nonsense"
}
