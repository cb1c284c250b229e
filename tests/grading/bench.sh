#!/usr/bin/env bash
# Grades a small and a large generated class. Their grades must be as expected; times are only shown.
# Usage: bench.sh [STUDENTS:JOBS]...
set -euo pipefail
cd "$(dirname "$0")/../.."
ranklab=$PWD/build${STACK:+-$STACK}/bin/ranklab
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(($# > 0)) || set -- 20:4 200:4 200:1

# A course of its own has no solutions to try first, which would flatter the larger class.
export RANKLAB_WORKSPACE=$work/course
mkdir -p "$work/course/labs"
cp -R labs/01-* "$work/course/labs"

printf '%8s %4s %8s %12s %14s  %s\n' students jobs seconds 'ratio to 1st' "grader's KiB" grades
status=0
for run in "$@"; do
    rm -rf "$work/class" "$work/out"
    bash tests/class.sh "$work/class" "${run%:*}" >"$work/expected.csv"
    start=$SECONDS peak=0
    "$ranklab" grade "$work/class" --out "$work/out" -j "${run#*:}" >"$work/log" 2>&1 &
    while latest=$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status" 2>/dev/null) && [[ -n $latest ]]; do
        peak=$latest
        sleep 0.1
    done
    verdict='as expected'
    { wait $! && diff "$work/expected.csv" "$work/out/grades.csv"; } || { verdict=WRONG status=1 && cat "$work/log"; }
    seconds=$((SECONDS - start))
    printf '%8d %4d %8d %12.1f %14d  %s\n' "${run%:*}" "${run#*:}" "$seconds" \
        "$((100 * seconds / ${first:=$seconds}))e-2" "$peak" "$verdict"
done
exit $status
