#!/bin/sh
# At every boot: gives the node a build/ of its own, since the host's is for the host's libraries.
# Only node1 builds ranklab, which takes to the others what they need.
set -eu
own=/var/lib/ranklab/build

mkdir -p $own
chown -R vagrant $own
runuser -u vagrant -- mkdir -p /ranklab/build
mountpoint -q /ranklab/build || mount --bind $own /ranklab/build

[ "$(hostname -s)" = node1 ] || exit 0
runuser -u vagrant -- make -C /ranklab
ln -sf /ranklab/build/bin/ranklab /usr/local/bin/ranklab
