#!/usr/bin/env bash
# Runs random one-sided programs that have no race, and their mutants, which have one each. It fails
# if a correct program has a finding or a wrong value, or if under 95% of an API's mutants are found
# with both lines. tests/races/ has the generator.
# Usage: generated_races.sh [PROGRAMS]         so many for each API (10)
#        generated_races.sh API SEED [MUTANT]  keeps one program in build/races/, and shows its run
# ONLY picks among mpi, ucp and ofi; FIRST is the first seed; MUTANTS is the most for each program.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
ranklab=${RANKLAB:-$root/build/bin/ranklab}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${CC:-cc}" -o "$work/generate" "$root"/tests/races/*.c

# run SOURCE MUTANT [OPTION]...
run() {
    "$ranklab" run -n "$(sed -n '1s/.*: //p' "$1")" --timeout 20 -I "$root/tests/races/world" "${@:3}" "$1" "$2"
}

if (($# > 1)); then
    mkdir -p "$root/build/races"
    source=$root/build/races/$1-$2.c
    "$work/generate" "$1" "$2" >"$source"
    echo "$source"
    grep "^// mutant ${3:-0} " "$source" || true
    run "$source" "${3:-0}"
    exit
fi

# Prints API, SEED, MUTANT, the outcome, the kinds of the findings, and the fault.
judge() {
    local api=$1 seed=$2 mutant=$3 these=$4 those=$5 fault=$6
    local report=$work/$api-$seed-$mutant.json output
    output=$(run "$work/$api-$seed.c" "$mutant" --json "$report" </dev/null 2>&1) || true
    jq -er --arg name "$api $seed $mutant" --arg fault "$fault" --argjson mutant "$mutant" \
        --argjson these "$these" --argjson those "$those" \
        --argjson ended "$(grep -c 'rank . has ended' <<<"$output")" '
        def cites_both: [.sites[] | select(.file // "" | endswith(".c")) | .line] | to_entries as $sites |
            any($sites[] as $one | $sites[] | .key != $one.key and
                ($one.value | IN($these[])) and (.value | IN($those[])); .);
        [.findings[] | select(.severity == "error" and
            (.kind | IN("rma-race", "missing-flush", "buffer-in-use")))] as $races |
        (if $mutant == 0 then
            if any(.findings[]; .kind != "exit-status") then "alarm"
            elif .status == "passed" and $ended == .ranks then "clean"
            else "failed" end
        elif any($races[]; cites_both) then "both"
        elif $races != [] then "found"
        elif $ended == .ranks then "missed"
        else "unended" end) as $outcome |
        "\($name) \($outcome) [\([.findings[] | "\(.kind):\(.severity)"] | unique | join(","))] \($fault)"
        ' "$report" 2>/dev/null || echo "$api $seed $mutant failed []"
}

# One program and an even sample of its mutants, in a row so that it is compiled once.
judge_program() {
    local source=$work/$1-$2.c mutant these those fault
    "$work/generate" "$1" "$2" >"$source"
    judge "$1" "$2" 0 '[]' '[]' ''
    sed -n 's|^// mutant ||p' "$source" |
        awk -v most="${MUTANTS:-1000}" '{ all[NR] = $0 }
            END { for (m = 1; m <= NR; m++) if (int(m * most / NR) > int((m - 1) * most / NR)) print all[m] }' |
        while read -r mutant these those fault; do
            judge "$1" "$2" "$mutant" "$these" "$those" "$fault"
        done
}
export -f run judge judge_program
export root ranklab work

read -ra apis <<<"${ONLY:-mpi ucp ofi}"
first=${FIRST:-1}
# shellcheck disable=SC2016 # for the inner shell
for api in "${apis[@]}"; do
    seq -f "$api %g" "$first" $((first + ${1:-10} - 1))
done | xargs -P 2 -L 1 bash -c 'judge_program "$@"' _ | sort -k1,1 -k2,2n -k3,3n |
    awk -v apis="${apis[*]}" '
    BEGIN {
        word["alarm"] = "false alarm"; word["failed"] = "failed"; word["missed"] = "missed"
        word["found"] = "without both lines"; word["unended"] = "missed, and did not end"
    }
    { outcomes[$1, $4]++; if ($3 == 0) programs[$1]++; else mutants[$1]++ }
    $4 in word {
        printf "%s: bash tests/generated_races.sh %s %s %s  #", word[$4], $1, $2, $3
        for (i = 5; i <= NF; i++)
            printf " %s", $i
        print ""
    }
    END {
        printf "%-4s %8s %13s %7s %8s %6s %11s\n", "API", "correct", "with findings", "failed", "mutants", "found", "both lines"
        count = split(apis, names)
        for (i = 1; i <= count; i++) {
            a = names[i]
            printf "%-4s %8d %13d %7d %8d %6d %11d\n", a, programs[a], outcomes[a, "alarm"], outcomes[a, "failed"],
                mutants[a], outcomes[a, "both"] + outcomes[a, "found"], outcomes[a, "both"]
            if (!programs[a] || outcomes[a, "alarm"] + outcomes[a, "failed"] + outcomes[a, "unended"] ||
                outcomes[a, "both"] < 0.95 * mutants[a])
                status = 1
        }
        exit status
    }'
