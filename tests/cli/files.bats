#!/usr/bin/env bats
# MPI's files in the summary, a trace and its exports. Their rules are in rules.bats.
# shellcheck disable=SC2154 # the helpers set the paths
load helpers

@test "file traffic is counted and exported, and an overwrite with no sync is a warning" {
    exits 0 ranklab run -n 2 --json report.json --trace t.rltrace "$programs/file_traffic.c" out.dat </dev/null
    says 'mpi file_write: 3 (64 B) in all, by ranks 0, 1'
    holds '[.traffic[] | select(.op != "barrier") | [.op, .from, .to, .count, .bytes]] ==
           [["file_read", 0, null, 1, 16], ["file_read", 1, null, 1, 16],
            ["file_write", 0, null, 2, 48], ["file_write", 1, null, 1, 16]]'
    holds '[.findings[] | [.kind, .severity, [.sites[] | [.rank, .call, .note]]]] ==
           [["file-race", "warning", [[0, "MPI_File_write", "writes bytes 0 to 31"],
                                      [1, "MPI_File_write_at_all", "writes bytes 16 to 31"]]]]'
    exits 0 ranklab export t.rltrace -o t.csv
    [[ $(awk -F, '$5 ~ /^file_/ && $9 == 1 { bytes += $7 } END { print bytes }' t.csv) == 96 ]]
    exits 0 ranklab export t.rltrace --format perfetto -o report.json
    holds '[.traceEvents[] | select(.ph == "b" and .name == "file_write")] | length == 3'
}
