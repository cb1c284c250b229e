#!/bin/sh
# Records the compiler and the MPI stack in build/config.mk and build/config.h.
set -eu

cc=${CC:-gcc}
host_libraries='glib-2.0 jansson libdw ncursesw'

# One stack's mpirun starts another's programs as separate worlds, so take the one beside libmpi.
tool() {
    for path in "$(pkg-config --variable=prefix ompi-c)/bin/$1.openmpi" \
        "$(pkg-config --variable=prefix ompi-c)/bin/$1"; do
        [ ! -x "$path" ] || { echo "$path" && return; }
    done
    command -v "$1"
}

# Warnings in other people's headers are not ours to mend.
cflags() {
    pkg-config --cflags "$@" | sed 's/\(^\| \)-I/\1-isystem /g'
}

libs() {
    printf '%s' "$(pkg-config --libs "$@")"
    for flag in $(pkg-config --libs-only-L "$@"); do
        printf ' -Wl,-rpath,%s' "${flag#-L}"
    done
}

mpi_version=$(pkg-config --modversion ompi-c)
mkdir -p build

cat >build/config.h <<END
#define RL_CC "$cc"
#define RL_MPICC "$(tool mpicc)"
#define RL_MPIRUN "$(tool mpirun)"
#define RL_MPI_CFLAGS "$(cflags ompi-c)"
#define RL_MPI_LIBS "$(libs ompi-c)"
#define RL_MPI_MAJOR ${mpi_version%%.*}
#define RL_STACK "Open MPI $mpi_version, $(basename "$cc") $("$cc" -dumpversion)"
END

# shellcheck disable=SC2086 # a list of names
cat >build/config.mk <<END
CC := $cc
HOST_CFLAGS := $(cflags $host_libraries)
HOST_LIBS := $(libs $host_libraries)
MPI_CFLAGS := $(cflags ompi-c)
MPI_LIBS := $(libs ompi-c)
build/config.mk: \$(wildcard $(pkg-config --variable=pcfiledir ompi-c)/ompi-c.pc)
END
