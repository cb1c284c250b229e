#!/usr/bin/env bats
# What needs a checked build: buffers' C types, unset data, and where a buffer comes from.
# shellcheck disable=SC2154

load helpers

setup_file() {
    ranklab cc "$programs/rules_types.c" -o "$BATS_FILE_TMPDIR/rules_types.c.out"
    ranklab c++ -fopenmp "$programs/rules_classes.cpp" -o "$BATS_FILE_TMPDIR/rules_classes.cpp.out"
}

# Breaks each rule of a program in turn. Those named harmless_* are only warnings.
each_is_found() {
    local source=$programs/$1 program=$BATS_FILE_TMPDIR/$1.out name mark
    reported 0 run -n 2 "$program"
    holds '.findings == [] and all(.checks_off[]; test("among threads"))'
    says "$(grep -c ^RULE "$source") rules"
    while read -r name; do
        echo "rule: $name"
        # Only gcc 12 and later fill a local with a pattern.
        [[ $name != unset_sum || $(gcc -dumpversion) != 11* ]] || continue
        mark=$(grep -n "/\* <$name [a-z-]*>" "$source")
        reported "$([[ $name == harmless_* ]] && echo 0 || echo 1)" run -n 2 "$program" "$name"
        holds "(.findings | length == 1) and (.findings[0] | .buffer != null and
               .kind == \"$(sed -E 's/.*<[a-z_]* ([a-z-]*)>.*/\1/' <<<"$mark")\" and .sites[0].line == ${mark%%:*} + 1)"
        output=$(tr -s ' \n' ' ' <<<"$output")
        says "$(sed -E 's|[^>]*> (.*) \*/|\1|' <<<"$mark")"
    done < <(sed -n 's/^RULE(\(.*\))$/\1/p' "$source")
}

@test "each rule for C's types and unset data is found broken, and its look-alike passes" {
    each_is_found rules_types.c
}

@test "each rule for C++'s classes is found broken, and its look-alike passes" {
    each_is_found rules_classes.cpp
}

@test "a buffer is traced to another file and to a library of the program's own" {
    printf '%s\n' '#include <stdlib.h>' 'float *make(int n) {' '    return malloc(n * sizeof(float)); }' >make.c
    printf '%s\n' 'short table[3];' >table.c
    printf '%s\n' '#include <mpi.h>' 'float *make(int n); extern short table[];' \
        'int main(int argc, char **argv) { MPI_Init(0, 0); void *untyped = table; float *row = make(5);' \
        '    if (argc > 1) MPI_Bcast(untyped, 1, MPI_INT, 0, MPI_COMM_WORLD);' \
        '    row[5] = 0; }' >main.c
    ranklab cc -shared -fPIC make.c -o libmake.so
    ranklab cc main.c table.c -L. -lmake "-Wl,-rpath,$PWD" -o program
    reported 1 run -n 1 ./program
    holds '.findings[0] | .kind == "memory" and (.buffer | [.name, .bytes, .storage] == ["row", 20, "heap"] and
           (.site | [., .callers[] | [.file, .line]] == [["make.c", 3], ["main.c", 3]] and .call == "malloc"))'
    reported 1 run -n 1 ./program table
    holds '.findings[0] | .kind == "type-mismatch" and
           (.buffer | [.name, .bytes, .storage, .site.file, .site.line] == ["table", 6, "static", "table.c", 1])'
}

@test "a prebuilt program is told that its types were not checked" {
    mpicc -g -fsanitize=address,undefined "$programs/rules_types.c" -o prebuilt
    reported 0 run -n 2 ./prebuilt local
    holds '.findings == [] and (.checks_off | length == 1 and (.[0] | test("C types and unset data.*prebuilt")))'
}
