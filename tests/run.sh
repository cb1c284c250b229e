#!/usr/bin/env bash
# Runs the named parts of the tests, each of which speaks TAP, and adds them up. JOBS files run at
# once, by default two for each core, since ranks spend much of their time waiting.
# With SKIPS=fail, a test that cannot run here fails the whole.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
unset MAKEFLAGS MAKELEVEL RANKLAB_WORKSPACE SOLUTION STAGE
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# Prints what can run by itself: a bats file, one lab's wrong answers, or the unit tests.
pieces_of() {
    local lab
    case $1 in
    unit) echo unit ;;
    course)
        for lab in ${LAB:-$(find labs -maxdepth 1 -name '[0-9][0-9]-*' | sort | cut -c6-7)}; do
            echo "course/$((10#$lab))"
        done
        ;;
    *) find "tests/$1" -maxdepth 1 -name '*.bats' | sort | grep . || echo "tests/$1" ;;
    esac
}

run_piece() {
    case $1 in
    unit) CMOCKA_MESSAGE_OUTPUT=TAP "build${STACK:+-$STACK}/tests/unit" ;;
    course/*) JOBS=1 LAB=${1#course/} bash tests/course.sh ;;
    tests/grade/*) SUBMISSION=solutions bats --tap "$1" ;;
    *) bats --tap "$1" ;;
    esac
}

report_piece() {
    local log=$logs/${1//\//-} start=$SECONDS status=0
    run_piece "$1" >"$log" 2>&1 </dev/null || status=$?
    # A piece that died before it could report is a failure too.
    ((status == 0)) || grep -q '^not ok ' "$log" || echo "not ok - $1 ended with status $status" >>"$log"
    { flock 9 && echo "# $1, $((SECONDS - start)) s" && cat "$log"; } 9<"$logs"
}

for part in "$@"; do
    for piece in $(pieces_of "$part"); do
        (($(jobs -r | wc -l) < ${JOBS:-2 * $(nproc)})) || wait -n
        # bash would have a background job ignore SIGINT, and with it every test of Ctrl-C.
        (trap - INT QUIT && report_piece "$piece") &
    done
done
wait

skipped=$(cat "$logs"/* | grep -ciE '^(not )?ok .*# skip')
passed=$(grep -hE '^ok ' "$logs"/* | grep -civ '# skip')
failed=$(grep -hE '^not ok ' "$logs"/* | grep -civ '# skip')
echo
grep -hE '^not ok ' "$logs"/*
echo "$passed passed, $failed failed, $skipped skipped"
if [[ ${SKIPS:-} == fail ]] && grep -hiE '^(not )?ok .*# skip' "$logs"/*; then
    exit 1
fi
((failed == 0 && passed > 0))
