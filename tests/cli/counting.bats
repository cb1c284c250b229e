#!/usr/bin/env bats
# On a modelled machine, a program's computing is counted (docs/computing.md).
# shellcheck disable=SC2154

load helpers

modelled() {
    reported "$1" run --machine infiniband -n "${@:2}"
}

# The number that the program printed after this word.
figure() {
    awk -v word="$1" '$1 == word { print $2 }' <<<"$output"
}

# Usage: is NUMBER '>=' EXPRESSION
is() {
    echo "$*" && [[ -n $1 ]] && awk "BEGIN { exit !($*) }"
}

@test "counted work has the same digits in any environment, and feels the caches" {
    modelled 0 1 "$programs/counted.c" memory libraries
    holds '.model.compute == "counted"'
    is "$(figure columns)" '>=' "2 * $(figure rows)"
    is "$(figure lent)" '>=' "2 * $(figure rows)"
    # 250 MFLOP at 50 GFLOP/s, and 8 MB at 20 GB/s after 200 us.
    is "$(figure dgemm) > 5000 && $(figure dgemm) < 5500"
    is "$(figure fortran) > 5000 && $(figure fortran) < 5500"
    is "$(figure thin)" '>' "4 * $(figure dgemm)"
    # 12 MFLOP for each of the two products.
    is "$(figure routines) > 480 && $(figure routines) < 700"
    is "($(figure routines) - $(figure routines_)) ^ 2" '<' 25
    is "$(figure file)" '>' 600
    first=$output
    mkdir "$TMPDIR/a longer name"
    PADDING=$(printf %1234s .) TMPDIR="$TMPDIR/a longer name" \
        modelled 0 1 "$programs/counted.c" memory libraries
    [[ $output == "$first" ]]
}

@test "a spin on a flag or a lock lets time pass, and work between tests is no wait" {
    modelled 0 3 "$programs/counted.c" flags overlap
    is "$(figure flag) > 4999 && $(figure flag) < 5002"
    is "$(figure lock) > 6000 && $(figure lock) < 6300"
    says "total 600"
    is "$(figure tests)" '<' 1000
}

@test "a spin ends in a prebuilt program too, whose computing is measured" {
    # shellcheck disable=SC2046 # lists of options
    mpicc -O2 "$programs/counted.c" -o prebuilt $(pkg-config --cflags --libs openblas)
    modelled 0 2 ./prebuilt flag
    holds '.model.compute == "measured"'
    is "$(figure flag)" '>' 4000
}

@test "a crash in counted code has its line" {
    modelled 1 1 "$programs/counted.c" crash
    found_at crash counted.c crash
}

@test "counted code computes what plain code does" {
    gcc -O2 "$programs/counted_idioms.c" -o plain -lm
    modelled 0 1 "$programs/counted_idioms.c"
    says "$(./plain)"
}

@test "a Makefile's C++ is counted, with the same digits each time" {
    mkdir hw
    cp "$programs/counted_objects.cpp" hw/main.cpp
    # shellcheck disable=SC2016 # for make
    printf 'prog: main.o\n\tg++ $^ -o $@\nmain.o:\n\tg++ -O3 -march=native -pipe -c main.cpp\n' >hw/Makefile
    modelled 0 1 hw
    holds '.model.compute == "counted"'
    says "result 58 6.13553e+06"
    first=$(figure took)
    is "$first" '>' 50000
    PADDING=$(printf %99s .) modelled 0 1 hw
    is "$(figure took)" == "$first"
}
