#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-06.bats

load grader

@test "6.1 context" {
    grade 6.1
}

@test "6.2 worker" {
    grade 6.2
}

@test "6.3 endpoint" {
    grade 6.3
}

@test "6.4 wait" {
    grade 6.4
}

@test "6.5 tags and masks" {
    grade 6.5
}

@test "6.6 teardown" {
    grade 6.6
}

@test "6.7 threads (bonus)" {
    grade 6.7
}
