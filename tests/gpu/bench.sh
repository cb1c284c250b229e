#!/bin/sh
# Builds and runs the named benchmarks. Started by `make bench-gpu`.
# Exit status: 0 done, 1 a wrong result or a missed target, 3 there is no GPU to run on.
set -eu
# shellcheck source=tests/gpu/card.sh
. tests/gpu/card.sh

if [ -n "$missing" ]; then
    echo "skipped: nothing was measured ($missing)"
    exit 3
fi
$MAKE "$@"
echo "$card"
status=0
for program in "$@"; do
    echo
    "$program" || status=1
done
exit $status
