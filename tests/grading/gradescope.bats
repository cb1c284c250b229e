#!/usr/bin/env bats
# The bundle and its results. `make test-gradescope` runs its scripts in a root of their own.
# shellcheck disable=SC2154 # the helpers set these

load helpers

@test "the bundle holds the scripts, the named labs and their seeds, and no solution" {
    printf '[course]\nformat = 1\n[stage 1.4]\npoints = 7\n[lab 2]\nhints = closed\n[grading]\nseeds = 5 6\n' >course.ini
    solve 1.4
    exits 0 ranklab bundle gradescope --lab 1
    unzip -qd bundle autograder.zip
    [[ -x bundle/setup.sh && -x bundle/run_autograder && -e bundle/course/tests/grade/lab-01.bats ]]
    [[ $(ls bundle/course/labs) == 01-mpi-hello && -z $(find bundle -path '*solutions*') ]]
    exits 1 grep -rF "One call starts both halves" bundle
    grep -x 'seeds = 5 6' bundle/course/course.ini
    RANKLAB_WORKSPACE=$PWD/bundle/course ranklab list --json report.json
    holds '.stages | length == 5 and .[3].max_points == 7'
    exits 2 ranklab bundle canvas
    exits 2 ranklab bundle gradescope -o "$ring"
    exits 2 ranklab bundle gradescope --source .
}

gradescope() {
    exits "$1" ranklab grade class/ada --out out --lab 1 --gradescope report.json "${@:2}" 3>&-
}

@test "Gradescope's results show findings, but no seed and no hidden test" {
    new_course
    mkdir -p tests/grade
    cp "$BATS_TEST_DIRNAME/ring_main.c" tests/grade
    cat "$checkout/tests/grade/lab-01.bats" "$BATS_TEST_DIRNAME/added.txt" >tests/grade/lab-01.bats
    hands_in ada 3
    hands_in ada 4 deadlock.receive-first
    gradescope 0
    holds '.score == 20 and (.tests | map(.status) | join(" ")) == "passed failed passed failed failed failed failed"'
    holds '.tests[3] | .number == "1.4" and .name == "ring" and .max_score == 10 and (.output | test("4-ring.c:24"))'
    holds '.tests[5] | .visibility == "after_published" and .output == "" and .name == "hidden test 1"'
    exits 1 grep -E 'seed|secret' report.json
}

@test "a hang that uses up the time still leaves results" {
    new_course
    ring_of ada 'for (;;) pause();'
    gradescope 0 --time-limit 5
    holds '.score == 10 and (.tests[3].output | test("time ran out"))'
}

@test "a machine that is too slow for the time limit leaves no results" {
    new_course
    hands_in ada 4
    # Everything is prompt until the first test has begun, and from then on the sandbox stands still.
    mkdir bin
    printf '#!/bin/sh\ncase $* in *4-ring.c*) touch "%s" ;; esac\n[ ! -e "%s" ] || sleep 60\nexec %s "$@"\n' \
        "$PWD/slow" "$PWD/slow" "$(command -v bwrap)" >bin/bwrap
    chmod +x bin/bwrap
    # On a slow machine the time may be up before that test begins, and then it gets more.
    for ((seconds = 2; seconds <= 64; seconds *= 2)); do
        rm -rf out report.json
        PATH=$PWD/bin:$PATH run gradescope 3 --time-limit "$seconds"
        [[ ! -e slow ]] || break
    done
    echo "$output"
    ((status == 0))
    says "too slow for the time limit"
    [[ ! -e report.json ]]
}
