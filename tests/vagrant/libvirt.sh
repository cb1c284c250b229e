#!/bin/sh
# Runs a command beside a libvirt of its own, which can reach no network and leaves nothing behind.
# It must be the first process of new process, network, mount and host name namespaces.
# Usage: libvirt.sh FOLDER COMMAND...
set -eu
PATH=$PATH:/usr/sbin:/sbin
folder=$1 && shift

if [ $$ != 1 ] || [ "$(ip -oneline link show up | grep -c .)" != 0 ]; then
    echo "libvirt.sh needs namespaces of its own" >&2
    exit 2
fi
ip link set lo up
mount -t sysfs sysfs /sys
mount -t tmpfs -o mode=755 tmpfs /run
for top in etc var; do
    mkdir -p "$folder/$top" "$folder/$top-work"
    mount -t overlay overlay -o "lowerdir=/$top,upperdir=$folder/$top,workdir=$folder/$top-work" /$top
done

# This machine's own virtual machines and networks stay out of sight.
rm -rf /etc/libvirt /var/lib/libvirt
mkdir -p /etc/libvirt /var/lib/libvirt/images /var/log/libvirt
getent passwd libvirt-qemu >/dev/null || useradd --system --user-group libvirt-qemu
cat >/etc/libvirt/qemu.conf <<END
user = "root"
group = "root"
security_driver = "none"
cgroup_controllers = []
namespaces = []
stdio_handler = "file"
END
echo 'auth_unix_rw = "none"' >/etc/libvirt/libvirtd.conf
libvirtd --daemon
virtlogd --daemon

export HOME="$folder" VAGRANT_CHECKPOINT_DISABLE=1 VAGRANT_DEFAULT_PROVIDER=libvirt
export LIBVIRT_DEFAULT_URI=qemu:///system
unset VAGRANT_HOME VAGRANT_CWD VAGRANT_DOTFILE_PATH SSH_AUTH_SOCK
"$@"
