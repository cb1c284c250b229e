#!/usr/bin/env bats
# MPI's files on three hosts, which share /run.
# shellcheck disable=SC2154 # set in helpers.bash
load helpers

@test "writes from different hosts are compared" {
    mpicc -g "$programs/file_traffic.c" -o file_traffic
    across 0 run -n 3 --hostfile single ./file_traffic /run/out.dat
    holds '[.findings[] | [.kind, .severity, [.sites[].rank]]] == [["file-race", "warning", [0, 1]]]'
    holds '[.traffic[] | select(.op == "file_write") | .bytes] == [64, 16, 16]'
}
