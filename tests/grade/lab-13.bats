#!/usr/bin/env bats
# SUBMISSION=DIR bats tests/grade/lab-13.bats

load grader

@test "13.1 shared memory" {
    grade 13.1
}

@test "13.2 barriers" {
    grade 13.2
}

@test "13.3 no divergence" {
    grade 13.3
}

@test "13.4 no bank conflicts" {
    grade 13.4
}

@test "13.5 add while loading" {
    grade 13.5
}

@test "13.6 warp shuffles" {
    grade 13.6
}

@test "13.7 transpose" {
    grade 13.7
}

@test "13.8 tiled multiply" {
    grade 13.8
}
