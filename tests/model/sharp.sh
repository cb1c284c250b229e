#!/usr/bin/env bash
# Holds MPI_Allreduce to the times of doi:10.1109/COMHPC.2016.006, in the switches and without them.
# Prints "NAME<TAB>PUBLISHED<TAB>MODELLED", in seconds.
set -euo pipefail
checkout=$(cd "${0%/*}/../.." && pwd)
ranklab=$checkout/${BUILD:-build}/bin/ranklab
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Usage: compare WHERE REDUCES SECONDS_AT_8_BYTES SECONDS_AT_4_KIB
compare() {
    sed "s/^reduces = yes/reduces = $2/" "$checkout/tests/model/sharp.ini" >"$folder/machine.ini"
    "$ranklab" run -n 128 --machine "$folder/machine.ini" "$checkout/tests/model/programs/allreduces.c" \
        mpi 8 4096 </dev/null | awk -F '\t' -v where="$1" -v short="$3" -v long="$4" '
        NF == 2 { print $1 " " where "\t" (++seen == 1 ? short : long) "\t" $2 }
        END { exit seen != 2 }'
}

compare 'in the switches' yes 2.83e-6 14.48e-6
compare 'among the hosts' no 6.01e-6 46.93e-6
