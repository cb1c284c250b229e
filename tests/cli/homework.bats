#!/usr/bin/env bats
# Four assignments as students write them, in tests/homework: right, and with faults planted.
# shellcheck disable=SC2154

load helpers

# Always in the same place, so that only the file with the fault is compiled again.
setup() {
    sandbox=$terms/term
    export LC_ALL=C.UTF-8
    cp -R "$checkout/tests/homework" "$sandbox"
    cd "$sandbox" || return
}

setup_file() {
    terms=$(mktemp -d)
    export terms
}

teardown_file() {
    rm -rf "$terms"
}

is_clean() {
    holds '.status == "passed" and .findings == [] and .checks_off == []'
}

# Usage: plant FILE OLD NEW; it takes the place of any earlier fault in that file.
plant() {
    local text
    text=$(<"$checkout/tests/homework/$1")
    [[ $text == *"$2"* ]]
    printf '%s\n' "${text/"$2"/"$3"}" >"$1"
}

# Usage: named KIND FILE TEXT; a finding of that kind has a site at the first line with the text.
named() {
    local line
    line=$(grep -nF -m 1 -- "$3" "$2" | cut -d: -f1)
    holds "any(.findings[]; .kind == \"$1\" and any(.sites[]; .file == \"$2\" and .line == $line))"
}

sort_input() {
    exits 0 ranklab run -n 1 --target floats sort make 103 in.bin
}

@test "the sort is right, with more ranks than numbers too" {
    sort_input
    reported 0 run sort/ 103 in.bin out.bin
    is_clean
    exits 0 ranklab run -n 1 --target floats sort check 103 out.bin
    says sorted
    reported 0 run sort/ 3 in.bin out.bin
    is_clean
    diff -r sort "$checkout/tests/homework/sort"
}

@test "the sort's faults with files and groups are named at their lines" {
    sort_input
    plant sort/hw1.cc 'write_at(output, sizeof(float) * start' 'write_at(output, start'
    reported 1 run sort 103 in.bin out.bin
    named file-race sort/hw1.cc MPI_File_write_at
    plant sort/hw1.cc 'MPI_File_open(comm, argv[2]' 'if (rank < 3) MPI_File_open(comm, argv[2]'
    reported 1 run sort 103 in.bin out.bin
    holds '.findings[0].kind != "timeout"'
    plant sort/hw1.cc 'MPI_Group_free(&first);' ''
    run ranklab run --json report.json sort 3 in.bin out.bin
    named leak sort/hw1.cc MPI_Group_range_incl
    reported 1 run sort 103 missing.bin out.bin
    named file-error sort/hw1.cc 'MPI_File_open(comm, argv[2]'
}

@test "the Mandelbrot is right, reads standard input, and writes where it was started" {
    exits 0 ranklab run --json report.json mandelbrot image.pgm <<<'40 30 50'
    says "122 points inside"
    is_clean
    [[ $(sed -n 2p image.pgm) == '40 30' ]]
    diff -r mandelbrot "$checkout/tests/homework/mandelbrot"
}

@test "the Mandelbrot's faults are named at their lines, though its Makefile strips it" {
    plant mandelbrot/src/render.cpp 'column < view.width;' 'column <= view.width;'
    exits 1 ranklab run --json report.json mandelbrot image.pgm <<<'40 30 50'
    named memory mandelbrot/src/render.cpp 'line[column] ='
    cp "$checkout/tests/homework/mandelbrot/src/render.cpp" mandelbrot/src
    plant mandelbrot/src/main.cpp 'MPI_Send(line.data()' 'MPI_Send(&line'
    exits 1 ranklab run --json report.json mandelbrot image.pgm <<<'6 6 50'
    named type-mismatch mandelbrot/src/main.cpp 'MPI_Send(&line'
    says "called from main at mandelbrot/src/main.cpp"
}

@test "the particles are right, with a library from the folder beside them" {
    reported 0 run -n 3 particles 30 3
    says "energy 1.8367"
    is_clean
    diff -r . "$checkout/tests/homework" -x report.json
}

@test "the particles' faults are named in their template, with the callers" {
    plant particles/gather.h 'starts[r] = total;' 'starts[r] = r * counts[size - 1];'
    reported 1 run particles 30 3
    named invalid-argument particles/gather.h MPI_Allgatherv
    holds '[.findings[0].sites[0].callers[].function] == ["Simulation::step", "main"]'
    cp "$checkout/tests/homework/particles/gather.h" particles
    plant particles/main.cpp 'create_resized(tight, 0, sizeof(Particle), &type)' 'dup(tight, &type)'
    reported 1 run particles 30 3
    named type-mismatch particles/gather.h MPI_Allgatherv
}

@test "the stencil is right, and can be timed" {
    reported 0 run stencil 16 5
    says "heat 1024"
    is_clean
    exits 0 ranklab scale -n 1,2 --repeats 1 --csv - stencil 16 5
    says "2,passed,"
    never_says "built with checks"
}

@test "the stencil's faults are named at their lines" {
    plant stencil/heat.cxx 'up = (rank + size - 1) % size' 'up = (rank - 1) % size'
    reported 1 run stencil 16 5
    named invalid-argument stencil/heat.cxx 'MPI_Irecv(grid[0]'
    plant stencil/heat.cxx '1, MPI_DOUBLE, MPI_SUM' '1, MPI_FLOAT, MPI_SUM'
    reported 1 run stencil 16 5
    named type-mismatch stencil/heat.cxx MPI_Reduce
    cp "$checkout/tests/homework/stencil/heat.cxx" stencil
    plant stencil/grid.cxx 'i <= from.rows;' 'i <= from.rows + 1;'
    reported 1 run stencil 16 5
    named memory stencil/grid.cxx 'to[i][j] ='
    says "stencil/grid.cxx:$(grep -n 'new double' stencil/grid.cxx | cut -d: -f1)"
}
