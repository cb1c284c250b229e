#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-03.bats

load grader

@test "3.1 odd-even sort" {
    grade 3.1
}

@test "3.2 work pool" {
    grade 3.2
}

@test "3.3 OpenMP loop" {
    grade 3.3
}

@test "3.4 MPI with threads" {
    grade 3.4
}

@test "3.5 speed-up" {
    grade 3.5
}
