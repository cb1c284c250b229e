#!/bin/sh
# Compiles CUDA for the GPU simulator: device code to PTX, then host code with that PTX inside.
#   cucc.sh OUTPUT SOURCE [-c] [-iquote DIR] [-I DIR] [-DNAME] [OBJECT] [-L DIR] [-lNAME]...
set -eu

if [ $# -lt 2 ]; then
    echo 'usage: cucc.sh OUTPUT SOURCE [ARG]...' >&2
    exit 2
fi
output=$1
source=$2
shift 2

clang=${RANKLAB_CLANG:-clang}
if ! command -v "$clang" >/dev/null; then
    echo "cucc.sh: error: the GPU simulator needs clang, and '$clang' was not found" >&2
    exit 3
fi
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
libraries=${here%/*/*}/build/lib
scratch=$(mktemp -d "${TMPDIR:-/tmp}/cucc.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Runs a step with only the arguments that are meant for it: `compile` or `link`, then its own.
with_arguments_for() {
    step=$1
    shift
    owner=
    for argument; do
        shift
        case $owner:$argument in
        :-c) continue ;;
        :-I | :-iquote | :-D | :-U) owner=compile belongs=compile ;;
        :-L | :-l) owner=link belongs=link ;;
        :-L* | :-l* | :-Wl,* | :[!-]*) belongs=link ;;
        :*) belongs=compile ;;
        *) belongs=$owner owner= ;;
        esac
        case $belongs:$step in
        link:link | compile:*_pass) set -- "$@" "$argument" ;;
        esac
    done
    "$step" "$@"
}

# The toolkit's path names an empty folder, so that no NVIDIA file is ever read.
cuda() {
    "$clang" -x cuda -std=c++17 -nocudainc -nocudalib --cuda-path="$scratch" \
        --cuda-gpu-arch=sm_75 -Wno-unknown-cuda-version -fno-color-diagnostics \
        -fno-caret-diagnostics -fdebug-compilation-dir=. -Xclang -target-sdk-version=11.0 \
        -isystem "$here/include" -include cuda_runtime.h "$@" "$source"
}

# Maths stays as calls, which the simulator answers. An endless loop stays endless. Code that two
# branches share is not merged, because a merged instruction has no line and hides a split barrier.
device_pass() {
    cuda --cuda-device-only -S -O2 -gline-tables-only -w -o "$scratch/device.ptx" \
        -Xclang -target-feature -Xclang +ptx63 -Xclang -fmath-errno \
        -fno-finite-loops -mllvm -simplifycfg-sink-common=false \
        -mllvm -simplifycfg-hoist-common=false -mllvm -enable-tail-merge=false "$@"
}

# This pass parses device code too, so it alone gives the warnings.
host_pass() {
    cuda --cuda-host-only -c -g -fPIC -o "$object" \
        -Xclang -fcuda-include-gpubinary -Xclang "$scratch/device.ptx" "$@"
}

link() {
    "$clang" --driver-mode=g++ -fno-color-diagnostics -o "$output" "$object" -Wl,--as-needed "$@" \
        -L "$libraries" -lranklab-gpusim -Xlinker -rpath -Xlinker "$libraries" -pthread
}

object=$scratch/host.o
for argument; do
    if [ "$argument" = -c ]; then
        object=$output
    fi
done

with_arguments_for device_pass "$@"
printf '\0' >>"$scratch/device.ptx"
with_arguments_for host_pass "$@"
if [ "$object" != "$output" ]; then
    with_arguments_for link "$@"
fi
