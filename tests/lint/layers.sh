#!/usr/bin/env bash
# No folder includes from a group above it, and no cycle joins two folders (docs/architecture.md).
set -euo pipefail
shopt -s nullglob

# What each group may use, beside itself and the public headers.
outside='lib/common lib/analysis lib/launch lib/course'
declare -A beneath=(
    [lib/common]=''
    [lib/reference]='lib/common'
    [lib/runtime]='lib/common'
    [lib/runtime/stage]='lib/common lib/reference'
    [lib/analysis]='lib/common'
    [lib/launch]='lib/common lib/analysis'
    [lib/launch/cluster/agent]='lib/common lib/analysis lib/reference/sharp'
    [lib/course]='lib/common lib/analysis lib/launch'
    [tui/text]=$outside
    [tui/export]="$outside tui/text"
    [tui/dash]="$outside tui/text tui/export"
    [tui/cli]="$outside tui/text tui/export tui/dash"
)
# Nothing that goes inside a rank may use the first, and nothing outside may use the second.
host_libraries='glib|gio/|jansson|dwarf|elfutils|archive|ncurses'
rank_libraries='mpi\.h|ucp/|ucc/|rdma/'

status=0
complain() {
    echo "$*"
    status=1
}

# Usage: may_use FOLDER USED
may_use() {
    local owner=$1 allowed
    until [[ -v beneath[$owner] || $owner != */* ]]; do owner=${owner%/*}; done
    [[ $1 != lib/* ]] || allowed=$(cut -d/ -f1,2 <<<"$1")
    for allowed in "${allowed:-$owner}" ${beneath[$owner]:-}; do
        [[ $2/ != "$allowed"/* ]] || return 0
    done
    return 1
}

declare -A folder_named
for folder in lib/{common,reference,runtime,analysis,launch,course}/*/ tui/*/; do
    folder_named[$(basename "$folder")]=${folder%/}
done
for folder in lib/*/ tui/*/; do
    [[ -v beneath[${folder%/}] || $folder =~ ^lib/(include|programs|make)/$ ]] ||
        complain "$folder has no place in $0"
done

# Each line is a folder, and a name that one of its files includes from.
includes=$(grep -rHoE --include='*.[ch]' --include='*.cu' '^#include "[a-z]+/' lib tui labs solutions |
    sed -E 's|/[^/]*:#include "| |; s|/$||' | sort -u)
edges=
while read -r folder name; do
    used=${folder_named[$name]:-}
    [[ -n $used && $folder/ != "$used"/* ]] || continue
    may_use "$folder" "$used" || complain "$folder may not include from $used"
    [[ $folder == lib/* ]] && depth=3 || depth=2
    edges+="$used $(cut -d/ -f"1-$depth" <<<"$folder")"$'\n'
done <<<"$includes"
tsort <<<"$edges" >/dev/null || status=1

! grep -rnE "^#include <($host_libraries)" lib/{common,reference,runtime,include,programs} lib/analysis/judge |
    grep -vE '^lib/runtime/probe/variables/.*<(dwarf|elfutils)' ||
    complain "that goes inside a rank, or into a judge's plug-in, and may use only libc and its own API"
! grep -rnE --exclude-dir=templates "^#include <($rank_libraries)" lib/{common,analysis,launch,course} tui ||
    complain "that runs outside the ranks, and is never linked to their libraries"
exit $status
