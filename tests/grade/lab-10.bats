#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-10.bats

load grader

@test "10.1 hints and fi_getinfo" {
    grade 10.1
}

@test "10.2 the objects" {
    grade 10.2
}

@test "10.3 names" {
    grade 10.3
}

@test "10.4 node and service" {
    grade 10.4
}

@test "10.5 send and complete" {
    grade 10.5
}

@test "10.6 refusals and errors" {
    grade 10.6
}

@test "10.7 tags" {
    grade 10.7
}
