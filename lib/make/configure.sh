#!/bin/sh
# Records the compiler and the MPI stack in config.mk and config.h. Usage: configure.sh BUILD
set -eu

build=$1
cc=${CC:-gcc}
host_libraries='glib-2.0 jansson libarchive libdw ncursesw'

located() {
    sh "${0%/*}/pkg-config.sh" "$@"
}

is_new_enough() {
    sh "${0%/*}/minimums.sh" "$@" >&2
}

# Only its own labs need it, so one that is too old is left out as if it were missing.
is_usable() {
    pkg-config --exists "$@" && is_new_enough "$@"
}

is_new_enough make gcc glib-2.0 jansson libarchive libdw ompi-c || exit 3
is_new_enough clang bats jq bwrap || true # these are for the GPU labs and for grading
mpi_prefix=$(located --variable=prefix ompi-c)
mpi_is_unpacked=true
[ "$mpi_prefix" != "$(pkg-config --variable=prefix ompi-c)" ] || mpi_is_unpacked=false

# One stack's mpirun starts another's programs as separate worlds, so take the one beside libmpi.
tool() {
    for path in "$mpi_prefix/bin/$1.openmpi" "$mpi_prefix/bin/$1"; do
        [ ! -x "$path" ] || { echo "$path" && return; }
    done
    command -v "$1"
}

# Warnings in other people's headers are not ours to mend.
cflags() {
    located --cflags "$@" | sed 's/\(^\| \)-I/\1-isystem /g'
}

libs() {
    printf '%s' "$(located --libs "$@")"
    for flag in $(located --libs-only-L "$@"); do
        printf ' -Wl,-rpath,%s' "${flag#-L}"
    done
}

folder_of() {
    located --variable=libdir "$1" 2>/dev/null || true
}

# A process holds one UCX, so whatever stands on UCX must stand on the one that the labs use.
# Usage: require_our_ucx PACKAGE LIBRARY NAME
require_our_ucx() {
    pkg-config --exists ucx "$1" || return 0
    theirs=$(ldd "$(folder_of "$1")/$2" 2>/dev/null | sed -n 's/.*libucs\.so.* => \(\/.*\) (.*/\1/p')
    [ -n "$theirs" ] || return 0
    theirs=$(readlink -f "$theirs")
    [ "$theirs" != "$(readlink -f "$(folder_of ucx)/libucs.so")" ] || return 0
    printf '%s\n' "Two stacks are mixed: the $3 in $(folder_of "$1") uses the UCX in ${theirs%/*}," \
        "but pkg-config finds the UCX in $(folder_of ucx)." \
        'Load the whole of one stack, and take the other out of PKG_CONFIG_PATH and LD_LIBRARY_PATH.' >&2
    exit 3
}
require_our_ucx ompi-c libmpi.so 'Open MPI'
require_our_ucx ucc libucc.so UCC

mpi_version=$(pkg-config --modversion ompi-c)
rank_libraries=ompi-c
probes=libranklab-probe.so:libranklab-probe-mpi.so
stack="Open MPI $mpi_version"

# The labs of an API that is missing are skipped, and all the rest still works.
# Usage: optional FOLDER PACKAGE NAME; leaves the libraries for a program in $found.
apis=
optional() {
    found=
    is_usable "$2" || return 0
    apis="$apis $1"
    rank_libraries="$rank_libraries $2"
    probes=$probes:libranklab-probe-$1.so
    stack="$stack, $3 $(pkg-config --modversion "$2")"
    found="-lranklab-$1 $(libs "$2")"
}
optional ucp ucx UCX
ucp_libs=$found
optional ofi libfabric libfabric
ofi_libs=$found
optional ucc ucc UCC
ucc_libs=$found

# Since when UCX offers this fence differs between vendors' builds, so ask the library itself.
ucx_fence=
! grep -qs ep_based "$(folder_of ucx)/libucp.so" || ucx_fence=ep_based

# Prints the component's name if this Open MPI has it.
components=$("$(tool ompi_info)" --parsable 2>/dev/null || true)
component() {
    case $components in *"mca:$1:version"*) echo "$1" ;; esac
}
mpi_on_ucx=$(component pml:ucx)
mpi_on_ucc=${mpi_on_ucx:+$(component coll:ucc)}

# Likewise for a reference library that stands on other people's.
# Usage: reference FOLDER PACKAGE...; leaves the libraries for a program in $found.
references=
reference() {
    found=
    folder=$1 && shift
    is_usable "$@" || return 0
    references="$references $folder"
    rank_libraries="$rank_libraries $*"
    found="-lranklab-$folder $(libs "$@")"
}
reference topo hwloc numa
topo_libs=$found
reference matmul openblas
matmul_libs=$found
# shellcheck disable=SC2086 # a list of names
rank_cflags=$(cflags $rank_libraries)

# The conda stack may bring its own compiler, which is on the PATH only under make.
conda_dir=${STACK:+$STACK_DIR}
[ -z "$conda_dir" ] || [ ! -x "$conda_dir/bin/$cc" ] || cc=$conda_dir/bin/$cc

# The C++ compiler of the same make, since both must agree on the sanitizers' libraries.
cxx=$(printf '%s\n' "$cc" | sed -E 's|gcc([^/]*)$|g++\1|; t; s|clang([^/]*)$|clang++\1|; t; s|cc$|c++|')

# The compiler warns of any call that the oldest GLib lacks, and `make lint` refuses it.
glib_api='-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68'

mkdir -p "$build"
cat >"$build/config.h" <<END
#define RL_CC "$cc"
#define RL_CXX "$cxx"
#define RL_MPICC "$(tool mpicc)"
#define RL_MPIRUN "$(tool mpirun)"
#define RL_RANK_CFLAGS "$rank_cflags"
#define RL_PROBES "$probes"
#define RL_UCP_LIBS "$ucp_libs"
#define RL_UCP_FENCE "$ucx_fence"
#define RL_OFI_LIBS "$ofi_libs"
#define RL_UCC_LIBS "$ucc_libs"
#define RL_MPI_ON_UCX "$mpi_on_ucx"
#define RL_MPI_ON_UCC "$mpi_on_ucc"
#define RL_TOPO_LIBS "$topo_libs"
#define RL_MATMUL_LIBS "$matmul_libs"
#define RL_MPI_LIBS "$(libs ompi-c)"
#define RL_MPI_CXX_LIBS "$(located --libs-only-l ompi-cxx 2>/dev/null || true)"
#define RL_MPI_PREFIX "$mpi_prefix"
#define RL_MPI_IS_UNPACKED $mpi_is_unpacked
#define RL_MPI_FOLDER "$(folder_of ompi-c)"
#define RL_UCP_FOLDER "$(folder_of ucx)"
#define RL_UCC_FOLDER "$(folder_of ucc)"
#define RL_STACK_PROGRAMS "${conda_dir:+$conda_dir/bin}"
#define RL_MPI_MAJOR ${mpi_version%%.*}
#define RL_STACK "$stack, $(basename "$cc") $("$cc" -dumpversion)"
END

# shellcheck disable=SC2086 # a list of names
cat >"$build/config.mk" <<END
CC := $cc
HOST_CFLAGS := $(cflags $host_libraries) $glib_api
HOST_LIBS := $(libs $host_libraries)
RANK_CFLAGS := $rank_cflags
APIS :=$apis
LIBS_ucp := ${ucp_libs#* }
LIBS_ofi := ${ofi_libs#* }
LIBS_ucc := ${ucc_libs#* }
REFERENCES :=$references
LIBS_topo := ${topo_libs#* }
LIBS_matmul := ${matmul_libs#* }
MPI_LIBS := $(libs ompi-c)
BUILT_WITH := $(folder_of ompi-c)
BUILT_IN := $conda_dir
$build/config.mk: \$(wildcard $(pkg-config --variable=pcfiledir ompi-c)/ompi-c.pc)
${conda_dir:+$build/config.mk: $conda_dir/ready
$conda_dir/ready:}
END
