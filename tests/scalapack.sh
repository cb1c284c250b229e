#!/usr/bin/env bash
# Runs ScaLAPACK's test programs under --strict. Each must reach its end with no finding, and its
# messages must add up to what Open MPI's pml monitoring counts. Usage: scalapack.sh [PROGRAM]...
set -uo pipefail
ranklab=$(cd "$(dirname "$0")/.." && pwd)/build/bin/ranklab
suite=$(echo /usr/lib/*/scalapack/openmpi-tests)
if [[ -n ${STACK:-} || ! -d $suite ]]; then
    echo "This needs Debian's Open MPI and scalapack-mpi-test." >&2
    exit 3
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp -L "$suite"/*.dat "$suite"/{PBLAS,BLACS}/*.dat .
# The last of BLACS's auxiliary tests calls MPI_Abort.
sed -i "/Run AUX/s/'T'/'F'/" bt.dat

# Prints what went wrong, if anything.
examine() {
    rm -f counted.*.prof report.json
    OMPI_MCA_pml=ob1,monitoring OMPI_MCA_pml_monitoring_enable=2 \
        OMPI_MCA_pml_monitoring_enable_output=3 OMPI_MCA_pml_monitoring_filename=counted \
        "$ranklab" run --strict --timeout 1800 --json report.json "$suite/$1" </dev/null >output 2>&1
    if ! jq -e '.status == "passed" and .findings == []' report.json >/dev/null; then
        jq -r '.findings[] | "\(.kind): \(.message)"' report.json
        tail -n 30 output
        return
    fi
    # E marks the program's own messages, and I those inside collectives.
    diff <(awk '$1 == "E" { print $2, $3, $6, $4 }' counted.*.prof | sort) \
        <(jq -r '.traffic[] | select(.op == "send") | "\(.from) \(.to) \(.count) \(.bytes)"' \
            report.json | sort)
}

programs=("$@")
(($# > 0)) || mapfile -t programs < <(cd "$suite" && printf '%s\n' x* PBLAS/*tst)
failed=0
for program in "${programs[@]}"; do
    trouble=$(examine "$program" 2>&1)
    if [[ -z $trouble ]]; then
        echo "ok - $program: $(jq '[.traffic[] | select(.op == "send") | .count] | add + 0' report.json) messages"
    else
        printf 'not ok - %s\n# %s\n' "$program" "${trouble//$'\n'/$'\n# '}"
        failed=$((failed + 1))
    fi
done
echo "$((${#programs[@]} - failed)) passed, $failed failed"
((failed == 0))
