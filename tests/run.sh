#!/usr/bin/env bash
# Runs the named parts of the tests, each of which speaks TAP, and adds them up.
# With SKIPS=fail, a test that cannot run here fails the whole.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
unset MAKEFLAGS MAKELEVEL RANKLAB_WORKSPACE SOLUTION STAGE

run_part() {
    case $1 in
    unit) CMOCKA_MESSAGE_OUTPUT=TAP "build${STACK:+-$STACK}/tests/unit" ;;
    course) bash tests/course.sh ;;
    grade) SUBMISSION=solutions bats --tap tests/grade ;;
    *) bats --tap "tests/$1" ;;
    esac
}

log=$(mktemp)
trap 'rm -f "$log"' EXIT
for part in "$@"; do
    echo "# $part"
    run_part "$part" || echo "# $part ended with status $?"
done 2>&1 | tee "$log"

skipped=$(grep -ciE '^(not )?ok .*# skip' "$log")
passed=$(grep -E '^ok ' "$log" | grep -civ '# skip')
failed=$(grep -E '^not ok ' "$log" | grep -civ '# skip')
# A part that died before it could report is a failure too.
if ((failed == 0)); then
    failed=$(grep -c '^# .* ended with status' "$log")
fi
echo
grep -E '^not ok ' "$log"
echo "$passed passed, $failed failed, $skipped skipped"
if [[ ${SKIPS:-} == fail ]] && grep -iE '^(not )?ok .*# skip' "$log"; then
    exit 1
fi
((failed == 0 && passed > 0))
