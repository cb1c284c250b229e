#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-04.bats

load grader

@test "4.1 topology" {
    grade 4.1
}

@test "4.2 placement" {
    grade 4.2
}

@test "4.3 first touch" {
    grade 4.3
}

@test "4.4 time a message" {
    grade 4.4
}

@test "4.5 fit the line" {
    grade 4.5
}

@test "4.6 predict" {
    grade 4.6
}
