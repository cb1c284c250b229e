#!/usr/bin/env bash
# The course checks itself: lessons are whole, no starter passes, and each answer in
# tests/mistakes gets the verdict in its name. LAB="N..." narrows it. Prints TAP.
set -uo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.." || exit
ranklab=build${STACK:+-$STACK}/bin/ranklab
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Progress is the student's own, so the list of stages comes from a workspace without any.
mkdir "$work/course"
cp -R labs "$work/course/"
export RANKLAB_WORKSPACE=$work/course

# Checks the file on standard input as stage $1, whose path under labs/ is $2. Prints its verdict.
verdict_of() {
    local from
    from=$(mktemp -d "$work/XXXXXX")
    mkdir "$from/${2%/*}"
    cat >"$from/$2"
    "$ranklab" check "$1" --from "$from" --seed 7 --json - 2>/dev/null </dev/null | jq -c '.stages[0]'
}

conclude() {
    local name=$1 verdict=$2 condition=$3
    if [[ $(jq -r .status <<<"$verdict") == skipped ]]; then
        echo "ok - $name # skip $(jq -r .reason <<<"$verdict")"
    elif [[ -n $verdict ]] && jq -e "$condition" <<<"$verdict" >/dev/null; then
        echo "ok - $name"
    else
        printf 'not ok - %s\n# %s\n' "$name" "$(jq -r .reason <<<"$verdict")"
    fi
}

check_starter() {
    local id=$1 path=$2 starter=labs/${2%/*}/.starters/${2#*/}
    cmp -s "$starter" "solutions/$path" && return # a stage that is given
    # The comment makes it count as begun, so that it is really built and run.
    conclude "$id: the starter builds without warnings, and fails" \
        "$({ cat "$starter" && echo '/* begun */'; } | verdict_of "$id" "$path")" \
        '.status == "failed" and .findings[0].kind != "build" and .warnings == null'
}

check_answer() {
    local id=$1 path=$2 answer=$3 kind verdict
    IFS=. read -r _ kind _ <<<"${answer##*/}"
    if [[ $answer != *.sed ]]; then
        verdict=$(verdict_of "$id" "$path" <"$answer")
    elif sed -E -f "$answer" "solutions/$path" | cmp -s - "solutions/$path"; then
        verdict='{"reason": "the script no longer changes the solution"}'
    else
        verdict=$(sed -E -f "$answer" "solutions/$path" | verdict_of "$id" "$path")
    fi
    conclude "$id: ${answer##*/}" "$verdict" \
        "if \"$kind\" == \"passed\" then .status == \"passed\"
         else .status == \"failed\" and .findings[0].kind == \"$kind\" end"
}

check_content() {
    local id=$1 path=$2 lacks=()
    local wrong=("tests/mistakes/${path%/*}/${id#*.}".*) right=("tests/mistakes/${path%/*}/${id#*.}".passed.*)
    "$ranklab" lesson "$id" | grep -q '^\*\*Task\.\*\* ' || lacks+=("a task in the lesson")
    grep -qs "grade $id$" "tests/grade/lab-${path%%-*}.bats" || lacks+=("an autograder test")
    ((${#wrong[@]} - ${#right[@]} >= 2)) || lacks+=("two wrong answers")
    echo "${lacks:+not }ok - $id: has a lesson, an autograder and wrong answers${lacks:+; lacks ${lacks[*]}}"
}

check_stage() {
    local id=$1 path=${2#labs/}
    check_content "$id" "$path"
    check_starter "$id" "$path"
    for answer in "tests/mistakes/${path%/*}/${id#*.}".*; do
        check_answer "$id" "$path" "$answer"
    done
}

stages=$("$ranklab" list --json - 2>/dev/null | jq -r '.stages[] | "\(.id) \(.file)"') || exit
while read -r id file; do
    [[ -z ${LAB:-} || " $LAB " == *" ${id%.*} "* ]] || continue
    check_stage "$id" "$file" </dev/null >"$work/$id.tap" &
    (($(jobs -r | wc -l) < $(nproc))) || wait -n
done <<<"$stages"
wait
find "$work" -maxdepth 1 -name '*.tap' -print0 | sort -zV | xargs -0 cat | tee "$work/all"
! grep -q '^not ok' "$work/all"
