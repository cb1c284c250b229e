#!/bin/sh
# Installs what a node lacks. With nothing lacking, it needs no network.
set -eu

missing=
for package in make iproute2 kmod rdma-core ibverbs-providers ibverbs-utils; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    apt-get update -qq
    # shellcheck disable=SC2086 # a list of names
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
sh /ranklab/lib/make/setup.sh core apis peers
