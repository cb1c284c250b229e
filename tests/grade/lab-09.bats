#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-09.bats

load grader

@test "9.1 task list" {
    grade 9.1
}

@test "9.2 fetch" {
    grade 9.2
}

@test "9.3 double buffering" {
    grade 9.3
}

@test "9.4 diagonal shift" {
    grade 9.4
}

@test "9.5 direct pointers" {
    grade 9.5
}

@test "9.6 transposes" {
    grade 9.6
}

@test "9.7 shapes" {
    grade 9.7
}

@test "9.8 cost model" {
    grade 9.8
}
