#!/bin/sh
# Runs a target of gpu.mk for the workspace in the present folder. Usage: workspace.sh MAKE-ARGUMENT...
# gpu.mk wants one tree with plain relative paths, so it gets one made of links, in the user's cache.
set -eu
data=$(cd "${0%/*}/../.." && pwd)
tree=${XDG_CACHE_HOME:-$HOME/.cache}/ranklab/gpu-$(printf '%s' "$data:$PWD" | cksum | cut -d ' ' -f 1)
mkdir -p "$tree"
ln -sfn "$data/lib" "$data/tests" "$PWD/labs" "$PWD/solutions" "$PWD/build/bin/ranklab" "$tree/"
RANKLAB_WORKSPACE=$PWD exec make -C "$tree" -f lib/make/gpu.mk "$@" RANKLAB=./ranklab GPU_REFERENCE=
