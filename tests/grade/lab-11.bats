#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-11.bats

load grader

@test "11.1 register and share" {
    grade 11.1
}

@test "11.2 write" {
    grade 11.2
}

@test "11.3 read" {
    grade 11.3
}

@test "11.4 has it landed?" {
    grade 11.4
}

@test "11.5 remote counter (bonus)" {
    grade 11.5
}
