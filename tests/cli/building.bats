#!/usr/bin/env bats
# Folders, Makefiles, CMake and ranklab's compilers, on programs that are quick to build.
# shellcheck disable=SC2154,SC2016

load helpers

# A program in hw/ that prints its header's VALUE, and what other.c makes of it.
begin_homework() {
    mkdir hw
    echo '#define VALUE 1' >hw/value.h
    cat >hw/main.c <<'END'
#include "value.h"
#include <mpi.h>
#include <stdio.h>
int other(void);
int main(void)
{
    MPI_Init(NULL, NULL);
    printf("got %d %d\n", VALUE, other());
    MPI_Finalize();
}
END
    printf '#ifndef OTHER\n#define OTHER 2\n#endif\nint other(void) { return OTHER; }\n' >hw/other.c
}

prints() {
    exits 0 ranklab run -n 1 "${@:2}" </dev/null
    says "$1"
    never_says "Not checked"
}

# A gcc that notes the sources it is given.
count_compiles() {
    local real
    real=$(sed -n 's/#define RL_CC "\(.*\)"/\1/p' "$checkout/$build/config.h")
    [[ $real != */* ]] || skip "this stack's compiler is not taken from the PATH"
    mkdir "$sandbox/bin"
    printf '#!/bin/sh\necho "$*" | grep -c ranklab-source >>"%s"\nexec "%s" "$@"\n' \
        "$sandbox/compiles" "$(command -v "$real")" >"$sandbox/bin/$real"
    chmod +x "$sandbox/bin/$real"
    PATH=$sandbox/bin:$PATH
    [[ -z $stack_dir || ! -e $stack_dir/bin/$real ]] || skip "this stack's compiler comes first"
}

compiled() {
    [[ $(grep -c 1 "$sandbox/compiles") == "$1" ]]
    : >"$sandbox/compiles"
}

@test "a second run compiles only what changed, though the Makefile lists nothing" {
    begin_homework
    count_compiles
    printf 'prog:\n\tmpicc -O3 main.c other.c -o prog\n' >hw/Makefile
    prints "got 1 2" hw
    compiled 2
    prints "got 1 2" hw
    compiled 0
    touch -r hw/value.h before
    echo '#define VALUE 7' >hw/value.h
    touch -r before hw/value.h
    prints "got 7 2" hw
    compiled 1
    sed -i 's/-O3/-DOTHER=3/' hw/Makefile
    prints "got 7 3" hw
    prints "got 7 4" -DOTHER=4 hw
    never_says redefined
    [[ -z $(ls -A "$TMPDIR") && ! -e hw/prog ]]
}

@test "a compiler is replaced however it is spelt, and a student's own cc is not" {
    begin_homework
    for name in a b c d e; do
        echo "int $name;" >hw/$name.c
    done
    cat >hw/Makefile <<END
SHELL = /bin/sh
export PATH := /usr/bin:/bin
FLAGS := \$(shell /no/such/mpicc --showme:compile)
all: cc
	mkdir -p bin && cp cc bin/cc && test -x ./cc
	module load openmpi; srun -n 1000 ./cc
	touch "$PWD/hw/written"
cc: main.o
	"/opt/open mpi/bin/mpicc" -c a.c;x86_64-linux-gnu-gcc-5 -c b.c
	if true; then ccache=1 mpicc.mpich -c c.c; fi
	cd . && \\
	  ~/mpi/bin/mpiicc -xHost -c d.c
	for f in e other; do \$\$HOME/bin/clang-3.9 \$(FLAGS) -c \$\$f.c; done
	/usr/bin/cc *.o -o cc
END
    sed -i 's/$/\r/' hw/Makefile
    prints "got 1 2" hw
    [[ ! -e hw/written ]]
}

@test "what an earlier build left is built again, and a library with no source is kept" {
    begin_homework
    printf 'prog: main.o libother.a\n\t$(CC) main.o -L. -lother -o prog\n' >hw/Makefile
    (cd hw && gcc -c other.c && ar rc libother.a other.o && rm other.[co] && touch main.o)
    cp /bin/true hw/prog
    prints "got 1 2" hw
}

@test "--target names a program or a goal, though another program is broken" {
    begin_homework
    printf 'all: broken bin/one two\nbroken:\n\tcc missing.c\n' >hw/Makefile
    printf '%s:\n\tmpicc -DOTHER=%s main.c other.c -o %s\n' \
        bin/one 1 bin/one two 2 two extra 3 three >>hw/Makefile
    prints "got 1 1" --target one hw
    prints "got 1 3" --target extra hw
    exits 1 ranklab run hw
    says "missing.c is missing"
    says "did build, and"
    sed -i 's/all: broken/all:/' hw/Makefile
    exits 2 ranklab run hw
    says "several programs: bin/one, two."
    exits 2 ranklab run --target four hw
    says "--target four does not name one"
    exits 2 ranklab run --target main.c hw
    says "programs of hw: bin/one, two"
}

@test "a folder that does not build is told where, in its own paths" {
    begin_homework
    printf 'prog:\n    mpicc main.c other.c -o prog\n' >hw/Makefile
    reported 1 run hw
    holds '.findings[0] | .kind == "build" and .sites[0].file == "hw/Makefile" and .sites[0].line == 2'
    says "begins with a tab"
    sed -i 's/    /\t/' hw/Makefile
    echo 'int nonsense = ;' >>hw/value.h
    reported 1 run hw
    holds '.findings[0].sites[0].file == "hw/value.h"'
    never_says "$TMPDIR"
    printf 'prog:\n\t/usr/local/cuda/bin/nvcc k.cu\n' >hw/Makefile
    touch hw/k.cu
    RANKLAB_CLANG=no-such-clang exits 3 ranklab run hw
    says "needs clang"
}

@test "a folder with no rules, and a file with others, take -D, -I and -l" {
    begin_homework
    mkdir include
    mv hw/value.h include
    echo '#include <math.h>
#include <omp.h>
inline int larger(int a, int b) { return a > b ? a : b; }
int other(void) { return larger(sqrt(OTHER), omp_get_thread_num()); }' >hw/other.c
    prints "got 1 3" -DOTHER=9 -Iinclude -lm hw
    prints "got 1 4" -np 1 -I include --with hw/other.c -D OTHER=16 hw/main.c
    reported 1 run -Iinclude hw/main.c
    holds '.findings[0].sites[0] | .file == "hw/main.c" and .line == 8'
    says "add --with FILE"
    exits 2 ranklab run -DX /bin/true
}

@test "CMake builds a shared library, C and CUDA, whatever compiler it names" {
    begin_homework
    cat >hw/kernel.cu <<'END'
__global__ void set(int *p) { p[threadIdx.x] = 5; }
extern "C" int from_gpu(void)
{
    int *p, value;
    cudaMalloc(&p, sizeof *p);
    cudaFuncSetCacheConfig(set, cudaFuncCachePreferL1);
    set<<<1, THREADS>>>(p);
    cudaThreadSynchronize();
    cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
    cudaFree(p);
    return value;
}
END
    echo 'int from_gpu(void); int other(void) { return from_gpu(); }' >hw/other.c
    cat >hw/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
set(CMAKE_C_COMPILER /no/such/gcc)
project(hw LANGUAGES C CUDA)
find_package(MPI REQUIRED)
find_package(CUDAToolkit REQUIRED)
add_library(other SHARED other.c kernel.cu)
target_compile_definitions(other PRIVATE THREADS=1)
add_executable(prog main.c)
target_link_libraries(prog other MPI::MPI_C CUDA::cudart)
END
    reported 0 run -n 2 hw
    says "got 1 5"
    says "host code"
    sed -i 's/THREADS>/2>/' hw/kernel.cu
    reported 1 run -n 2 hw
    holds '.findings[0] | .kind == "gpu-out-of-bounds" and .sites[0].file == "hw/kernel.cu"'
}

@test "ranklab cc serves any build system, and its program runs with or without ranklab" {
    begin_homework
    printf 'prog: main.o other.o\n\t$(CC) $^ -o $@\n-include main.d\n' >hw/Makefile
    exits 0 make -C hw CC="ranklab cc" CFLAGS='-O3 -MMD'
    grep -q value.h hw/main.d
    prints "got 1 2" hw/prog
    exits 0 ranklab scale -n 1 --repeats 1 hw/prog
    says "built with checks"
    echo '#include <cstdlib>
int main() { return malloc(9) == nullptr; }' >leaks.cxx
    exits 0 ranklab c++ leaks.cxx -o leaks
    exits 0 ./leaks
    exits 2 ranklab cc hw/other.c -o hw/main.c
    exits 0 ranklab cc -E hw/main.c
    says MPI_Comm_rank
}

@test "what gcc allows and homework counts on is no finding, and a wrong delete is explained" {
    cat >habits.cpp <<'END'
#include <cstring>
#include <fstream>
int main(int argc, char **argv)
{
    const char *no_name = argv[argc];
    std::ofstream unwanted(no_name);
    int only_on_root[argc - 1];
    memcpy(only_on_root, no_name, 0);
    if (argc == 2)
        delete new int[2];
    if (argc == 3)
        (new float[argc - 3])[0] = 1;
    return unwanted.good();
}
END
    reported 0 run -n 1 habits.cpp
    holds '.findings == []'
    reported 1 run -n 1 habits.cpp delete
    says "new[] goes with delete[]"
    reported 1 run -n 1 habits.cpp no room
    says "a buffer of 0 bytes"
}

@test "a prompt shows before its answer is typed" {
    printf '#include <stdio.h>\nint main(void) { int n; printf("how many? "); %s }\n' \
        'scanf("%d", &n); printf("twice is %d\n", 2 * n);' >ask.c
    screen() { tmux -S "$sandbox/tmux" "$@"; }
    shows() { screen capture-pane -p | grep -q "$1"; }
    screen new-session -d 'ranklab run -n 1 ask.c; read -r _'
    eventually shows "how many?" || { screen kill-server && false; }
    screen send-keys 21 Enter
    eventually shows "twice is 42" || { screen kill-server && false; }
    screen kill-server
}

faulty_program() {
    cat >fault.c <<'END'
#include <mpi.h>
#include <stdlib.h>
static void step(int rank, int mode)
{
    int mine = 100 + rank, *nowhere = NULL;
    MPI_Comm copy;
    if (mode == 0 && rank == 2)
        *nowhere = mine;
    if (mode == 1 && rank == 1)
        MPI_Recv(&mine, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (mode == 2)
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);
}
int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    step(rank, atoi(argv[1]));
    MPI_Finalize();
}
END
}

@test "debug stops at a crash, a hang and a leak, on the rank that has it" {
    faulty_program
    run timeout 120 ranklab debug -n 3 fault.c 0 <<<$'print mine\nquit'
    says "Rank 2 of 3 is in gdb"
    says '$1 = 102'
    ((status == 1))
    run timeout 120 ranklab debug -n 2 fault.c 1 <<<$'print mine\nquit'
    says '$1 = 101'
    run timeout 120 ranklab debug -n 2 --rank 1 fault.c 2 <<<$'print mine\nquit'
    says "comes to line 12"
    says '$1 = 101'
    exits 0 ranklab debug -n 2 fault.c 3 </dev/null
    says "no finding to stop at"
    [[ -z $(survivors) ]]
}
