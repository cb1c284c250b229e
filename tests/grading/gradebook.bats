#!/usr/bin/env bats
# From submissions to a filled sheet. tests/unit/gradebook.c has the platforms' many forms.
# shellcheck disable=SC2154 # the helpers set these

load helpers

has_sheets() {
    new_course
    printf '[course]\nformat = 1\nwrong_traffic = 25%%\n' >course.ini
    hands_in . 4 wrong-traffic.allreduce
    mv class/4-ring.c partly.c
}

fills() {
    grades 0 --gradebook sheet.csv "$@"
}

@test "Canvas's sheet is filled in by number, and the unmatched are listed" {
    has_sheets
    cp partly.c class/lovelaceada_101_1_4-ring.c
    cp partly.c class/stranger_999_2_4-ring.c
    cat >sheet.csv <<END
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab 1 (8),Current Score
    Points Possible,,,,,5.00,100.00,(read only)
"Lovelace, Ada",101,007,ada,HPC,-1,,80
=cmd,102,008,eve,HPC,4,3,80
END
    cp sheet.csv original.csv
    fills
    sed "s/-1,,80/-1,12.5,80/; s/^=/'=/" sheet.csv | diff - out/gradebook.csv
    cmp sheet.csv original.csv
    says "unmatched: stranger_999 has no row in the gradebook"
    says "unmatched: =cmd (102) is in the gradebook, with no submission"
    says "out of 100, and these labs out of 50"
    fills --scale --column quiz
    grep -F '"Lovelace, Ada",101,007,ada,HPC,1.25,,80' out/gradebook.csv
    grades 0
    says "gradebook.csv is from an earlier run"
}

@test "a sheet that cannot be filled is refused before any grading" {
    has_sheets
    hands_in ada 4
    printf 'Student,ID,One (1),Two (2)\nA,1,,\n' >sheet.csv
    grades 2 --gradebook sheet.csv
    says "say with --column"
    says "Two (2)"
    [[ ! -e out/grades.csv ]]
}
