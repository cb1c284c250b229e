#!/usr/bin/env bash
# Times the reference library beside its rivals on modelled machines, for the tables in docs/figures.md.
# Usage: compare.sh products|allreduces [RANKS]...
set -euo pipefail
checkout=$(cd "${0%/*}/../.." && pwd)
ranklab=$checkout/${BUILD:-build}/bin/ranklab
what=$1
shift
(($# > 0)) || set -- 16 64 256

for machine in myrinet infiniband; do
    arguments=(all 8 16384 1048576)
    if [[ $what == products ]]; then
        arguments=(2048 alone plain overlapped shifted srumma summa cannon)
        [[ $machine == myrinet ]] || arguments[0]=4096
    fi
    for ranks; do
        report=$("$ranklab" run -n "$ranks" --machine $machine "$checkout/tests/model/programs/$what.c" \
            "${arguments[@]}" </dev/null) || { echo "$report" >&2 && exit 1; }
        grep $'\t' <<<"$report" | sed "s/^/$machine\t$ranks\t/"
    done
done
