#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-15.bats

load grader

@test "15.1 recursive doubling" {
    grade 15.1
}

@test "15.2 any count (bonus)" {
    grade 15.2
}

@test "15.3 ring" {
    grade 15.3
}

@test "15.4 hierarchy" {
    grade 15.4
}

@test "15.5 a UCC team" {
    grade 15.5
}

@test "15.6 the HPC-X stack" {
    grade 15.6
}
