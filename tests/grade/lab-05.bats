#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-05.bats

load grader

@test "5.1 systolic" {
    grade 5.1
}

@test "5.2 Cannon" {
    grade 5.2
}

@test "5.3 Fox" {
    grade 5.3
}

@test "5.4 SUMMA" {
    grade 5.4
}

@test "5.5 DNS (bonus)" {
    grade 5.5
}

@test "5.6 Berntsen (bonus)" {
    grade 5.6
}
