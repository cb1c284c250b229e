#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-16.bats

load grader

@test "16.1 average gradients" {
    grade 16.1
}

@test "16.2 an aggregation node" {
    grade 16.2
}

@test "16.3 a tree" {
    grade 16.3
}

@test "16.4 fragments and slots" {
    grade 16.4
}

@test "16.5 the same bits" {
    grade 16.5
}

@test "16.6 fall back" {
    grade 16.6
}
