# shellcheck disable=SC2154 # bats sets $output and $status
load ../common

checkout=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
programs=$BATS_TEST_DIRNAME/programs

setup() {
    sandbox=$(mktemp -d)
    export LC_ALL=C.UTF-8 TMPDIR=$sandbox/tmp
    mkdir -p "$TMPDIR"
    cd "$sandbox" || return
    command -v "${RANKLAB_CLANG:-clang}" >/dev/null || skip "clang is not installed"
}

# Usage: build_cuda OUTPUT [ARG]...
build_cuda() {
    "$checkout/$build/bin/ranklab" nvcc -o "$@"
}

# Prints the path of a program, compiled once for all the tests that use the same clang.
built() {
    local compiler=${RANKLAB_CLANG:-clang}
    local binary=$BATS_RUN_TMPDIR/$1-${compiler##*/}
    [[ -x $binary ]] || build_cuda "$binary" "$programs/$1.cu" >&2 || return
    echo "$binary"
}

# Runs a scenario under ranklab, for `holds` to look at. Usage: reported STATUS PROGRAM SCENARIO
reported() {
    local binary
    binary=$(built "$2")
    exits "$1" "$checkout/$build/bin/ranklab" run -n 1 --json report.json "$binary" "$3" </dev/null
}

# The number of the line of program $1 that is marked "<$2>".
marked() {
    grep -n "<$2>" "$programs/$1.cu" | cut -d: -f1
}

# The scenario has one finding, at its marked line. Usage: expect KIND PROGRAM SCENARIO [WORDS]...
expect() {
    reported 1 "$2" "$3"
    holds "(.findings | length == 1) and (.findings[0] | .kind == \"$1\" and .severity == \"error\"
           and (.sites[0] | .line == $(marked "$2" "$3") and (.file | endswith(\"$2.cu\"))))"
    for words in "${@:4}"; do
        # shellcheck disable=SC2016 # jq's variable
        holds --arg words "$words" '.findings[0].message | contains($words)'
    done
}

# Each scenario checks its own results, and raises nothing. Usage: passes PROGRAM SCENARIO...
passes() {
    local binary
    binary=$(built "$1")
    for scenario in "${@:2}"; do
        exits 0 "$binary" "$scenario"
        [[ $output == *"$scenario: ok" ]]
    done
}
