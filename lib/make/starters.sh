#!/bin/sh
# Derives each starter from its solution. Usage: starters.sh write|verify
#
# In a solution, lines from "//> begin" to "//> end" are the answer. The starter has in their
# place the lines among them that begin "//|", without that mark.
set -eu

starter_of() {
    awk '
        /^ *\/\/> begin$/ { answer = 1; next }
        /^ *\/\/> end$/ { answer = 0; next }
        /^ *\/\/\|$/ { print ""; next }
        /^ *\/\/\| / { sub(/\/\/\| /, ""); print; next }
        !answer { print }
    ' "$1"
}

status=0
for solution in solutions/*/*; do
    stage=labs/${solution#solutions/}
    pristine=${stage%/*}/.starters/${stage##*/}
    if [ "$1" = write ]; then
        # A stage file that differs from its old starter is somebody's work.
        if [ ! -e "$stage" ] || cmp -s "$stage" "$pristine"; then
            starter_of "$solution" >"$stage"
        fi
        mkdir -p "${pristine%/*}"
        starter_of "$solution" >"$pristine"
    fi
    for copy in "$pristine" "$stage"; do
        if ! starter_of "$solution" | cmp -s - "$copy"; then
            echo "$copy is not the starter that $solution gives (see make starters)" >&2
            status=1
        fi
    done
done
exit $status
