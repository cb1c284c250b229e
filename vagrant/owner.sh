#!/bin/sh
# virtiofs shows the host's own user numbers, so the user vagrant takes that of a folder's owner.
# Usage: owner.sh FOLDER
set -eu

owner=$(stat -c %u "$1")
if [ "$owner" = 0 ]; then
    echo "$1 belongs to root on your machine, so the nodes could not write to it." >&2
    exit 1
fi
[ "$owner" != "$(id -u vagrant)" ] || exit 0

# usermod refuses while the user is logged in, as Vagrant is.
sed -i "s/^vagrant:\([^:]*\):[0-9]*:/vagrant:\1:$owner:/" /etc/passwd
chown -R vagrant /home/vagrant
rm -f /tmp/vagrant-shell*
