#!/usr/bin/env bash
# `make lint` runs this, with CC and FLAGS set and every C file as an argument. Those in
# LEFT_OUT cannot be compiled on this stack.
# shellcheck disable=SC2317 # functions are run through `step`
set -uo pipefail
read -ra flags <<<"${FLAGS:?}"
status=0

step() {
    echo "lint: $1"
    "${@:2}" || status=1
}

# Prints each source, then the folder of its "lab.h": a solution's is that of its lab.
each_source() {
    for file in "${sources[@]}"; do
        folder=${file%/*}
        printf '%s\0' "$file" "-iquote${folder/#solutions/labs}"
    done
}

warnings() {
    each_source | xargs -0 -n 2 -P "$(nproc)" "$CC" "${flags[@]}" -O2 -fopenmp -Werror -S -o /dev/null
}

tidy() {
    # shellcheck disable=SC2016 # for the inner shell
    each_source | xargs -0 -n 2 -P "$(nproc)" sh -c 'clang-tidy --quiet "$0" -- $FLAGS "$1"' 2>&1 |
        grep -v ' generated\.$'
    return "${PIPESTATUS[1]}"
}

# Wrong answers, and homework as students write it, are not meant to be clean.
sources=()
for file in "$@"; do
    [[ $file != *.c || $file =~ ^tests/(mistakes|homework)/ || " ${LEFT_OUT:-} " == *" $file "* ]] ||
        sources+=("$file")
done
[[ -z ${LEFT_OUT:-} ]] || echo "lint: skipped compiling what needs UCC: make STACK=conda lint-ucc"
mapfile -t scripts < <(find lib tests vagrant -name '*.sh' -o -name '*.bash' -o -name '*.bats')

step format clang-format --dry-run --Werror "$@"
step warnings warnings
step clang-tidy tidy
step shellcheck shellcheck .ci/run lib/course/grade/gradescope/run_autograder "${scripts[@]}"
step layers bash tests/lint/layers.sh
step links bash tests/lint/links.sh
step starters sh lib/make/starters.sh verify
exit $status
