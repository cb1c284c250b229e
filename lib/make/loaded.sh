#!/bin/sh
# Prints PKG_CONFIG_PATH with the libraries added whose programs are on the PATH, because many
# modules and conda environments set only that.
set -eu

search=${PKG_CONFIG_PATH:-}
for pair in mpirun:ompi-c ucx_info:ucx ucc_info:ucc fi_info:libfabric; do
    # Every make runs this, so it starts no process for a program that is the system's own.
    IFS=:
    for folder in $PATH; do
        program=${folder:-.}/${pair%:*}
        [ ! -x "$program" ] || break
    done
    unset IFS
    [ -x "$program" ] || continue
    [ "$folder" != /usr/bin ] || [ -L "$program" ] || continue
    prefix=$(readlink -f "$program")
    prefix=${prefix%/*/*}
    for folder in "$prefix/lib/pkgconfig" "$prefix/lib64/pkgconfig"; do
        case :$search: in *:"$folder":*) continue ;; esac
        [ "$prefix" = /usr ] || [ ! -e "$folder/${pair#*:}.pc" ] || search=${search:+$search:}$folder
    done
done
echo "$search"
