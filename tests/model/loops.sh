#!/usr/bin/env bash
# Runs ten ordinary loops natively, and counted on a model of this host, which it calibrates unless
# MACHINE names a file. For each it prints its name, its native seconds and its modelled seconds.
#   --speed     gives the real seconds of the counted code in place of the modelled ones
#   --fitting   takes the loops on which the costs were chosen
set -euo pipefail
checkout=$(cd "${0%/*}/../.." && pwd)
ranklab=$checkout/${BUILD:-build}/bin/ranklab
source=$checkout/tests/model/loops/ordinary.c
column=2
for option; do
    case $option in
    --speed) column=3 ;;
    --fitting) source=${source%/*}/fitting.c ;;
    *) echo "usage: $0 [--speed] [--fitting]" >&2 && exit 2 ;;
    esac
done
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

[[ -n ${MACHINE:-} ]] || "$ranklab" calibrate -o "$folder/host.ini" >&2
"${CC:-gcc}" -O2 "$source" -o "$folder/native" -lm
for _ in 1 2 3; do "$folder/native"; done >"$folder/native.tsv"
"$ranklab" run -n 1 --machine "${MACHINE:-$folder/host.ini}" "$source" >"$folder/counted.tsv" </dev/null

awk -F '\t' -v column=$column '
    NR == FNR { if (!($1 in least) || $3 < least[$1]) least[$1] = $3; result[$1] = $4; next }
    NF != 4 { next }
    { sub(/.* /, "", $1); print $1 "\t" least[$1] "\t" $column; seen++ }
    $4 != result[$1] { print $1 " gave another result when it was counted" >"/dev/stderr"; wrong = 1 }
    END { exit wrong || !seen }' "$folder/native.tsv" "$folder/counted.tsv"
