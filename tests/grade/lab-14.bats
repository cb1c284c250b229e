#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-14.bats

load grader

@test "14.1 staging" {
    grade 14.1
}

@test "14.2 device buffers" {
    grade 14.2
}

@test "14.3 kernel, then put" {
    grade 14.3
}
