#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-02.bats

load grader

@test "2.1 scatter and gather" {
    grade 2.1
}

@test "2.2 reduce and allreduce" {
    grade 2.2
}

@test "2.3 broadcast tree" {
    grade 2.3
}

@test "2.4 process grid" {
    grade 2.4
}

@test "2.5 strided block" {
    grade 2.5
}

@test "2.6 put and get" {
    grade 2.6
}
