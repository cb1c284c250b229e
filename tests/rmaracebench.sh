#!/usr/bin/env bash
# Runs RMARaceBench's labelled MPI programs, and counts the races found in each of its folders.
# It fails on a false alarm. The programs are not ours: they are by Schwitanski, Jenke, Klotz and
# Müller, at https://github.com/RWTH-HPC/RMARaceBench.
# Usage: rmaracebench.sh CHECKOUT [PATTERN]; the pattern picks programs, as in 'sync/01|atomic'.
set -euo pipefail
ranklab=${RANKLAB:-$(cd "$(dirname "$0")/.." && pwd)/build/bin/ranklab}
suite=${1:-}
[[ -d $suite/MPIRMA ]] && suite=$suite/MPIRMA
if [[ ! -d $suite/conflict ]]; then
    echo "Name the folder of a checkout of RMARaceBench." >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints FOLDER/NAME, its outcome, and the kinds of its findings.
judge() {
    local program=$1 report=$work/${1//\//-}.json ranks lines
    ranks=$(awk '$1 == "#define" && $2 == "PROC_NUM" { print $3 }' "$program")
    # The comments mark the racing lines; the numbers in the suite's RACE_PAIR labels say the same.
    lines=$(awk '$0 ~ /^ *\/\/ CONFLICT/ { print NR + 1 }' "$program" | paste -sd,)
    "$ranklab" run -n "$ranks" --timeout 20 --json "$report" "$program" </dev/null &>/dev/null || true
    # Two warnings are true: several programs never free their groups, and in some an accumulate's
    # operand goes out of scope before its fence. Those are listed.
    jq -er --arg program "$program" --argjson lines "[$lines]" '
        [.findings[] | select(.severity == "error" and
            (.kind | IN("rma-race", "missing-flush", "buffer-in-use", "thread-race")))] as $races |
        (if $program | endswith("-no.c") then
            if any(.findings[]; .severity == "error" or (.kind | IN("leak", "buffer-in-use") | not)) then "alarm"
            elif any(.findings[]; .kind == "buffer-in-use") then "warned"
            else "clean" end
        elif any($races[]; $lines - [.sites[].line] == []) then "both"
        elif $races != [] then "found"
        else "missed" end) as $outcome |
        "\($program) \($outcome) \([.findings[] | "\(.kind):\(.severity)"] | unique | join(","))"
        ' "$report" 2>/dev/null || echo "$program unrun"
}
export -f judge
export work
ranklab=$(realpath "$ranklab")
export ranklab

cd "$suite"
# shellcheck disable=SC2016 # for the inner shell
printf '%s\n' */*-yes.c */*-no.c | grep -E -- "${2:-.}" | xargs -P 2 -n 1 bash -c 'judge "$1"' _ | sort |
    awk '
    function count(folder) {
        if (!(folder in programs) && folder != "all")
            folders[++n] = folder
        programs[folder]++
        racy[folder] += $1 ~ /-yes\.c$/
        outcomes[folder, $2]++
    }
    BEGIN {
        word["missed"] = "missed"; word["found"] = "without both lines"
        word["alarm"] = "false alarm"; word["unrun"] = "gave no report"; word["warned"] = "warned"
    }
    { count(substr($1, 1, index($1, "/") - 1)); count("all") }
    $2 in word { print word[$2] ":", $1, $3 }
    END {
        folders[++n] = "all"
        printf "%-9s %6s %6s %11s %8s %13s\n", "folder", "races", "found", "both lines", "correct", "false alarms"
        for (i = 1; i <= n; i++) {
            f = folders[i]
            printf "%-9s %6d %6d %11d %8d %13d\n", f, racy[f], outcomes[f, "both"] + outcomes[f, "found"],
                outcomes[f, "both"], programs[f] - racy[f], outcomes[f, "alarm"]
        }
        exit outcomes["all", "alarm"] + outcomes["all", "unrun"] > 0
    }'
