#!/usr/bin/env bash
# Runs a work pool on 33 ranks again and again while every core is kept busy, and fails unless all
# print the same. Prints "NAME<TAB>EXPECTED<TAB>MODELLED" for its speed-up. Usage: repeats.sh [RUNS]
set -euo pipefail
checkout=$(cd "${0%/*}/../.." && pwd)
ranklab=$checkout/${BUILD:-build}/bin/ranklab

pool() {
    "$ranklab" run -n "$1" --machine infiniband "$checkout/lib/programs/pool.c" </dev/null | grep -E 'steps in|^Modelled'
}

alone=$(pool 1) first=$(pool 33)
loads=()
trap 'kill "${loads[@]}"' EXIT
for _ in $(seq "$(nproc)"); do
    while :; do :; done >/dev/null &
    loads+=($!)
done
for _ in $(seq "${1:-20}"); do
    diff <(echo "$first") <(pool 33) >&2
done
printf '%s\n' "$alone" "$first" | awk '/steps in/ { took[++runs] = $4 }
    END { print "speed-up of 32 workers\t32\t" took[1] / took[2] }'
