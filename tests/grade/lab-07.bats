#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-07.bats

load grader

@test "7.1 mapped memory" {
    grade 7.1
}

@test "7.2 remote key" {
    grade 7.2
}

@test "7.3 put and flush" {
    grade 7.3
}

@test "7.4 get" {
    grade 7.4
}

@test "7.5 fence and flag" {
    grade 7.5
}

@test "7.6 distributed array" {
    grade 7.6
}
