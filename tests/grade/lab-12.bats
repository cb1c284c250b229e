#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-12.bats

load grader

@test "12.1 hello" {
    grade 12.1
}

@test "12.2 ask the device" {
    grade 12.2
}

@test "12.3 vector add" {
    grade 12.3
}

@test "12.4 silent failures" {
    grade 12.4
}

@test "12.5 block against cyclic" {
    grade 12.5
}

@test "12.6 a 2-D grid" {
    grade 12.6
}

@test "12.7 when the CPU wins" {
    grade 12.7
}

@test "12.8 driver API (bonus)" {
    grade 12.8
}
