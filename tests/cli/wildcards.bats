#!/usr/bin/env bats
# A rank or a tag of -1 is a mistake, though Open MPI takes it for a wildcard.
# shellcheck disable=SC2154 # the helpers set the paths
load helpers

# With a helper that was built with no thought of ranklab. Usage: build cc|c++
build() {
    mpicc -DLIBRARY -shared -fPIC "$programs/wildcards.c" -o libhelper.so
    ranklab "$1" -Wall -Werror "$programs/wildcards.c" ./libhelper.so -o wildcards
}

means_its_wildcards() {
    reported 0 run -n 3 ./wildcards
    holds '.findings == []'
    says 'sum 10'
    exits 0 ranklab run -n 3 env -u LD_PRELOAD -u RANKLAB_RANK ./wildcards </dev/null
    says 'sum 10'
}

@test "in C, a computed -1 is found among wildcards that are meant, which also work with no probe" {
    build cc
    means_its_wildcards
    for mistake in source tag; do
        reported 1 run -n 3 ./wildcards $mistake
        found_at invalid-argument wildcards.c receive
        says "the $mistake is -1"
    done
}

@test "so it is in C++, with Open MPI's own classes" {
    build c++
    means_its_wildcards
    reported 1 run -n 3 ./wildcards source
    found_at invalid-argument wildcards.c receive
}

@test "a prebuilt program's -1 may be a wildcard, and is left alone" {
    mpicc -DLIBRARY -c "$programs/wildcards.c" -o helper.o
    mpicc "$programs/wildcards.c" helper.o -o wildcards
    reported 0 run -n 3 ./wildcards source
    holds '.findings == []'
}
