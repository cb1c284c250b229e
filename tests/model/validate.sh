#!/usr/bin/env bash
# Holds the modelled machine to cases that it was not fitted to. Shows each error, and fails if any
# is past its bound. Usage: validate.sh [PART]...
# shellcheck disable=SC2317 # the parts are called by name
set -uo pipefail
here=${0%/*}
ranklab=$here/../../${BUILD:-build}/bin/ranklab
status=0

# Reads "NAME<TAB>EXPECTED<TAB>MODELLED". Usage: within LEAST_RATIO MOST_RATIO [in-order]
within() {
    awk -F '\t' -v least="$1" -v most="$2" -v in_order="${3:-}" '
        NF != 3 { next }
        {
            ratio = $3 / $2
            is_out = ratio < least || ratio > most
            misses += is_out
            printf "  %-52s %12.6g %12.6g %+8.2f%%%s\n", $1, $2, $3, 100 * (ratio - 1), is_out ? "  MISS" : ""
            name[++rows] = $1; expected[rows] = $2; modelled[rows] = $3
        }
        END {
            printf "  %d of %d are within bounds\n", rows - misses, rows
            for (i = 1; in_order && i <= rows; i++)
                for (j = 1; j <= rows; j++)
                    if (expected[i] < expected[j] && modelled[i] > modelled[j]) {
                        printf "  %s is faster than %s, but not in the model  MISS\n", name[i], name[j]
                        misses++
                    }
            exit misses > 0 || rows == 0
        }'
}

arithmetic() {
    { "$ranklab" run -n 8 --machine "$here/round.ini" "$here/programs/arithmetic.c" </dev/null &&
        bash "$here/fabrics.sh"; } | within 0.99 1.01
}

simgrid() {
    STACK='' sh "$here/../../lib/make/setup.sh" simgrid && bash "$here/simgrid.sh" | within 0.9 1.1
}

cluster() {
    bash "$here/cluster.sh" | within 0.85 1.15
}

loops() {
    bash "$here/loops.sh" | within 0.5 2 in-order
}

sharp() {
    bash "$here/sharp.sh" | within 0.75 1.25
}

repeats() {
    bash "$here/repeats.sh" | within 0.9 1
}

# Its time is to be within a ninth of that of its arithmetic alone.
srumma() {
    "$ranklab" run -n 64 --machine infiniband "$here/programs/products.c" 8192 alone srumma </dev/null |
        awk -F '\t' '{ took[$1] = $2 } END { print "n = 8192 on 64 ranks\t" took["alone"] "\t" took["srumma"] }' |
        within 1 1.111
}

(($# > 0)) || set -- arithmetic simgrid cluster loops sharp repeats srumma
for part; do
    [[ $(type -t "$part") == function ]] || { echo "there is no part called $part" >&2 && exit 2; }
    printf '%-54s %12s %12s %9s\n' "$part" expected modelled error
    "$part" || status=1
done
exit $status
