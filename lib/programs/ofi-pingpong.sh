#!/bin/sh
# ofi-pingpong.sh ARGUMENT...: under `ranklab run -n 2`, rank 1 is fi_pingpong's server and rank 0
# its client, each on a core of its own if PIN is set.
set -eu
# Without a private network, runs side by side must not meet on one port.
port=$((20000 + $(echo "$RANKLAB_SHARED_DIR" | cksum | cut -d' ' -f1) % 10000))
if [ -n "${PIN:-}" ]; then
    core=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status | tr , '\n' |
        awk -F- '{ for (core = $1; core <= $NF; core++) print core }' | sed -n "$((RANKLAB_RANK + 1))p")
    taskset -pc "$core" $$ >/dev/null
fi
[ "$RANKLAB_RANK" = 0 ] || exec fi_pingpong -B $port "$@" >/dev/null

until grep -qs ":$(printf %04X $port) 0*:0000 0A" /proc/net/tcp /proc/net/tcp6; do
    sleep 0.02
done
exec fi_pingpong -P $port "$@" 127.0.0.1
