# shellcheck disable=SC2154 # bats sets $output and $status, and each setup sets $sandbox
# Only what bats 1.2 has is used, because that is the version in Ubuntu 22.04.

# The tests of another stack use its build tree and its programs, with or without make.
build=build${STACK:+-$STACK}
stack_dir=$(sed -n 's/^BUILT_IN := //p' "${BASH_SOURCE[0]%/*}/../$build/config.mk")
PATH=${stack_dir:+$stack_dir/bin:}$PATH

teardown() {
    rm -rf "$sandbox"
}

# Runs a command, which must end with status $1. Its output is shown if the test fails.
exits() {
    run "${@:2}"
    echo "$output"
    ((status == $1))
}

# Runs a program that may never end, with SECONDS to do so. A slow machine can take that long to get
# to the hang, so a run that was stopped before it said WORDS is made again with twice the time.
# Usage: run_until WORDS SECONDS [OPTION]... PROGRAM [ARG]...
run_until() {
    local seconds
    for ((seconds = $2; seconds <= 64; seconds *= 2)); do
        run "$checkout/$build/bin/ranklab" run --json report.json --timeout "$seconds" "${@:3}" </dev/null
        echo "$output"
        [[ $output == *"stopped after"* && $output != *"$1"* ]] || return 0
    done
    return 1
}

# The same for one that must fail.
hangs() {
    run_until "$@" && ((status == 1))
}

holds() {
    jq -e "$@" report.json >/dev/null || {
        cat report.json
        return 1
    }
}

says() {
    [[ $output == *"$1"* ]] || {
        echo "missing from the output: $1"
        return 1
    }
}
