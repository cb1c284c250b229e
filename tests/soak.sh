#!/usr/bin/env bash
# Checks every solution many times with every core kept busy. Usage: soak.sh [REPEATS [N|N.K]...]
set -euo pipefail
cd "$(dirname "$0")/.."
repeats=${1:-20}

burners=()
trap 'kill "${burners[@]}"' EXIT
for _ in $(seq "$(nproc)"); do
    timeout 7200 sh -c 'while :; do :; done' &
    burners+=($!)
done

failed=0
for round in $(seq "$repeats"); do
    if report=$("build${STACK:+-$STACK}/bin/ranklab" check --solution "${@:2}"); then
        echo "round $round: ${report##*$'\n'}"
    else
        echo "$report"
        failed=$((failed + 1))
    fi
done
echo "$((repeats - failed)) passed, $failed failed"
((failed == 0))
