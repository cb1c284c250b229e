#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-08.bats

load grader

@test "8.1 lost update" {
    grade 8.1
}

@test "8.2 work queue" {
    grade 8.2
}

@test "8.3 flags" {
    grade 8.3
}

@test "8.4 lock" {
    grade 8.4
}

@test "8.5 active messages (bonus)" {
    grade 8.5
}
