#!/usr/bin/env bash
# Writes a class's submissions of lab 1, and prints the grades.csv that they must get.
# Usage: class.sh DIR STUDENTS. Every ten students hold each sort of answer, and no two files are alike.
set -euo pipefail
checkout=$(cd "${0%/*}/.." && pwd)
lab=01-mpi-hello

# Usage: ring_that STATEMENTS
ring_that() {
    printf '#include <%s.h>\n' stdio stdlib string unistd
    printf '#include "lab.h"\nint ring_sum(int value)\n{\n    %s\n    return value;\n}\n' "$1"
}

mistaken() {
    sed -E -f "$checkout/tests/mistakes/$lab/$1.sed" "$checkout/solutions/$lab/${1%%.*}"-*
}

# Usage: spoil SORT; prints the number of the stage that it spoils, then that stage's file.
spoil() {
    case $1 in
    3) echo 3 && mistaken 3.wrong-result.one-rally ;;
    4) echo 5 && mistaken 5.wrong-traffic.waits-first ;;
    5) echo 4 && mistaken 4.deadlock.receive-first ;;
    6) echo 4 && ring_that 'for (;;) continue;' ;;
    7) echo 4 && ring_that '*(volatile int *)0 = value;' ;;
    8) echo 4 && ring_that 'for (;;) puts("flood flood flood flood");' ;;
    9) echo 4 && ring_that 'for (;;) memset(malloc(1 << 24), 1, 1 << 24);' ;;
    *) echo 0 ;;
    esac
}

echo student,1.1,1.2,1.3,1.4,1.5,total
for ((number = 0; number < $2; number++)); do
    printf -v name 'student%04d' "$number"
    mkdir -p "$1/$name"
    spoilt=$(spoil $((number % 10)))
    row=$name total=0
    for solution in "$checkout/solutions/$lab"/*.c; do
        file=${solution##*/} points=10
        [[ ${file%%-*} != "${spoilt%%$'\n'*}" ]] || points=0
        {
            if ((points > 0)); then cat "$solution"; else echo "${spoilt#*$'\n'}"; fi
            echo "/* $name */"
        } >"$1/$name/$file"
        row+=,$points total=$((total + points))
    done
    echo "$row,$total"
done
