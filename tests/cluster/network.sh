#!/bin/sh
# A cluster on one machine, for as long as this runs. It must be root, and the first process of new
# process, network, mount and host name namespaces, so that nothing of it outlives it.
# Usage: network.sh FOLDER HIDDEN KEPT [NODES], where NODES is 3 unless given, and at most 8.
#
#     login (these namespaces) --+-- port1 -- node1     Each node has its own ssh server, processes,
#                                +-- port2 -- node2     /tmp, /dev/shm and clock. It cannot see the
#                         bridge +-- port3 -- node3     folder HIDDEN, but does see KEPT, or "".
set -eu
PATH=$PATH:/usr/sbin:/sbin
folder=$1 hidden=$2 kept=$3
home=/run/home

if [ $$ != 1 ] || [ "$(ip -oneline link show up | grep -c .)" != 0 ]; then
    echo "network.sh needs namespaces of its own" >&2
    exit 2
fi

# shellcheck disable=SC2016 # for the node's own shell
node='
    hostname "$1"
    ip link set lo up
    mount -t sysfs sysfs /sys
    for private in "$2" /tmp /dev/shm; do mount -t tmpfs tmpfs "$private"; done
    [ -z "$3" ] || { mkdir -p "$3" && mount --bind /run/kept "$3"; }
    exec dropbear -F -s -p 22 -r /run/host-key -P "/run/$1.pid" 2>"/run/$1.log"'

hostname login
mount -t tmpfs tmpfs /run
mkdir -p "$home/.ssh" /run/kept /run/etc /run/etc-work
[ -z "$kept" ] || mount --bind "$kept" /run/kept
ssh-keygen -q -t ed25519 -N '' -f "$home/.ssh/id_ed25519"
cp "$home/.ssh/id_ed25519.pub" "$home/.ssh/authorized_keys"
dropbearkey -t ed25519 -f /run/host-key 2>/dev/null | sed -n 's/^ssh-/node*,192.0.2.* &/p' >"$home/.ssh/known_hosts"
chmod 755 /run
mount -t overlay overlay -o lowerdir=/etc,upperdir=/run/etc,workdir=/run/etc-work /etc
sed -i "s|^root:.*|root:x:0:0::$home:/bin/sh\nguest:x:0:0::$home:/bin/sh|" /etc/passwd
printf '127.0.0.1 localhost\n192.0.2.254 login\n192.0.2.9 node9\n' >/etc/hosts
echo 'hosts: files' >/etc/nsswitch.conf
printf 'BatchMode yes\nKexAlgorithms curve25519-sha256\n' >"$home/.ssh/config"

ip link set lo up
ip link add bridge0 type bridge
ip link add trunk type veth peer name eth0
ip link set trunk master bridge0 up
ip link set bridge0 up
ip address add 192.0.2.254/24 dev eth0
ip link set eth0 up
mount -t sysfs sysfs /sys

for n in $(seq "${4:-3}"); do
    echo "192.0.2.$n node$n" >>/etc/hosts
    skew="--time --monotonic $((n * n * 100000))"
    [ -e /proc/self/ns/time ] || skew=
    # shellcheck disable=SC2086 # options
    unshare --net --mount --uts --ipc --pid --fork --mount-proc $skew \
        sh -ec "$node" - "node$n" "$hidden" "$kept" &
    until [ -s "/run/node$n.pid" ]; do kill -0 $! && sleep 0.02; done
    first=$(pgrep -P $!)
    echo "$first" >"$folder/node$n"
    ip link add "port$n" type veth peer name "net$n" netns "$first"
    ip link set "port$n" master bridge0 up
    printf '%s\n' "address add 192.0.2.$n/24 dev net$n" "link set net$n up" |
        nsenter --target "$first" --net ip -batch -
done
: >"$folder/ready"
sleep 3600
