#!/usr/bin/env bash
# Runs the MPI Bugs Initiative's labelled programs under --strict, and counts the outcomes by label.
# It fails on a false alarm. The programs are not ours: `apt-get source simgrid` has their
# generators, in teshsuite/smpi/MBI.
# Usage: mbi.sh GENERATORS
set -euo pipefail
ranklab=$(cd "$(dirname "$0")/.." && pwd)/build/bin/ranklab
if [[ ! -f ${1:-}/generator_utils.py ]]; then
    echo "Name the folder teshsuite/smpi/MBI of SimGrid's source." >&2
    exit 2
fi
generators=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for generator in "$generators"/*Generator.py; do
    PYTHONPATH=$generators python3 -B "$generator" >/dev/null
done
# Many call memset without its header.
sed -i '1i #include <string.h>' ./*.c

# These are labelled correct, but their buffer's scope ends before its put or get is complete.
# Or, in the last, a rank stores to its window with nothing to order that before another's locked access.
is_mislabelled() {
    [[ $1 == ReqLifecycle_RMA_Win_*_ok.c || $1 == InvalidParam_WinBuffer_malloc_ok.c ||
        $1 == LocalConcurrency_*Win_lock*_ok.c ]]
}

for program in *.c; do
    ranks=$(sed -n 's/.*\$ mpirun -np \([0-9]*\).*/\1/p' "$program")
    label=$(sed -nE '/\$ mpirun/{n;s/^ *\| (ERROR: )?//p}' "$program")
    is_mislabelled "$program" && label=Mislabelled
    rm -f report.json
    "$ranklab" run --strict -n "$ranks" --timeout 15 --json report.json "$program" \
        </dev/null >/dev/null 2>&1 || true
    printf '%s %s %s\n' "$label" "$(jq -r '.findings[0].kind // "none"' report.json)" "$program"
done >outcomes
cut -d' ' -f1,2 outcomes | sort | uniq -c
awk '$1 == "OK" && $2 != "none" { print "false alarm:", $2, "in", $3; failed = 1 }
     END { exit failed }' outcomes
