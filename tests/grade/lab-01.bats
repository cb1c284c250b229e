#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-01.bats

load grader

@test "1.1 hello" {
    grade 1.1
}

@test "1.2 who am I" {
    grade 1.2
}

@test "1.3 ping-pong" {
    grade 1.3
}

@test "1.4 ring" {
    grade 1.4
}

@test "1.5 halo" {
    grade 1.5
}
