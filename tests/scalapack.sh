#!/usr/bin/env bash
# Runs ScaLAPACK's test programs under --strict. Each must reach its end with no finding, and its
# messages must add up to what Open MPI's pml monitoring counts, BLACS's two testers aside.
# Usage: scalapack.sh [PROGRAM]...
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

# The LU and LLT tests can deadlock by a fault of their own, and then the finding is a true one:
# https://github.com/Reference-ScaLAPACK/scalapack/issues/121
hangs_with_no_probe() {
    [[ $1 == x?lu || $1 == x?llt ]] && jq -e '[.findings[].kind] == ["deadlock"]' report.json >/dev/null || return
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 60 mpirun --oversubscribe -n 4 \
        --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 \
        "$suite/$1" </dev/null >output 2>&1
    (($? == 124))
}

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
    if [[ $1 == x?btest ]]; then # these also send through Fortran's bindings, past the probe
        jq -r 'select(.traffic == []) | "no traffic was seen"' report.json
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
    elif hangs_with_no_probe "$program"; then
        echo "ok - $program: deadlocks, as it does with no probe"
    else
        printf 'not ok - %s\n# %s\n' "$program" "${trouble//$'\n'/$'\n# '}"
        failed=$((failed + 1))
    fi
done
echo "$((${#programs[@]} - failed)) passed, $failed failed"
((failed == 0))
