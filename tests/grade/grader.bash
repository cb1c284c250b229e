# Shared by the autograders: SUBMISSION=DIR bats tests/grade/lab-01.bats
# DIR is laid out as labs/, and only its stage files are read. SEED fixes the inputs.

checkout=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
ranklab=$checkout/build${STACK:+-$STACK}/bin/ranklab

setup_file() {
    make -C "$checkout" >&2
}

grade() {
    local status=0 report
    report=$("$ranklab" check "$1" --from "${SUBMISSION:-$checkout/labs}" \
        ${SEED:+--seed "$SEED"} 2>&1 </dev/null) || status=$?
    if ((status == 3)) && [[ ${report%%$'\n'*} == *" skipped "* ]]; then
        skip "${report##*   }"
    fi
    echo "$report"
    return "$status"
}
