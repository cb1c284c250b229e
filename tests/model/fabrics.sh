#!/usr/bin/env bash
# Holds UCP and libfabric on a modelled machine to arithmetic.
# Prints "NAME<TAB>EXPECTED<TAB>MODELLED", in seconds. Usage: fabrics.sh [RANKS]
set -euo pipefail
checkout=$(cd "${0%/*}/../.." && pwd)
ranklab=$checkout/${BUILD:-build}/bin/ranklab

for api in ucp ofi; do
    report=$("$ranklab" run -n "${1:-8}" --machine "$checkout/tests/model/round.ini" \
        "$checkout/tests/model/programs/fabrics.c" $api </dev/null) || { echo "$report" >&2 && exit 1; }
    grep $'\t' <<<"$report"
done
