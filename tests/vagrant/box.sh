#!/usr/bin/env bash
# Makes a Debian 12 box for emulated machines with no network. Usage: box.sh CHECKOUT FOLDER
# It has the packages that provisioning would install, and a build of CHECKOUT, which under
# emulation would take an hour. FOLDER gets ranklab.box, and the kernel that it is started with.
set -euo pipefail
checkout=$1 folder=$2
root=$folder/root
PATH=$PATH:/usr/sbin:/sbin

ssh-keygen -q -t ed25519 -N '' -f "$folder/key"
cat >"$folder/inside.sh" <<'END'
set -eu
sh /ranklab/vagrant/packages.sh >/packages.log 2>&1 || { cat /packages.log && exit 1; }
make -C /ranklab
mkdir -p /var/lib/ranklab && mv /ranklab/build /var/lib/ranklab/
find /ranklab -mindepth 1 -delete

useradd -m -s /bin/bash -p '*' vagrant
echo 'vagrant ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/vagrant
install -d -o vagrant -m 700 /home/vagrant/.ssh
install -o vagrant -m 600 /key.pub /home/vagrant/.ssh/authorized_keys
echo '/dev/vda / ext4 defaults 0 0' >/etc/fstab
printf 'auto lo eth0\niface lo inet loopback\niface eth0 inet dhcp\n' >/etc/network/interfaces
echo '127.0.0.1 localhost' >/etc/hosts
sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf
echo RANKLAB_SLOWDOWN=40 >>/etc/environment
END

apt-config dump Acquire | grep -i proxy >"$folder/apt.conf" || true
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
env -u MAKEFLAGS -u MAKELEVEL mmdebstrap --quiet --variant=apt --aptopt="$folder/apt.conf" \
    --include=linux-image-amd64,systemd-sysv,udev,dbus,ifupdown,isc-dhcp-client,openssh-server,sudo,procps \
    --dpkgopt=force-unsafe-io \
    --customize-hook="mkdir \"\$1/ranklab\" && cp -a '$checkout/.' \"\$1/ranklab\"" \
    --customize-hook="upload '$folder/key.pub' /key.pub" \
    --customize-hook="upload '$folder/inside.sh' /inside.sh" \
    --customize-hook='chroot "$1" env -u APT_CONFIG -u TMPDIR sh /inside.sh' \
    bookworm "$root" ${MIRROR:+"$MIRROR"}

cp "$root"/boot/vmlinuz-* "$folder/kernel"
cp "$root"/boot/initrd.img-* "$folder/initrd"
mke2fs -q -t ext4 -d "$root" "$folder/disk" 4G
qemu-img convert -O qcow2 "$folder/disk" "$folder/box.img"
echo '{"provider": "libvirt", "format": "qcow2", "virtual_size": 4}' >"$folder/metadata.json"
cat >"$folder/Vagrantfile" <<END
Vagrant.configure("2") do |config|
  config.ssh.private_key_path = "$folder/key"
  config.vm.boot_timeout = 1200
  config.ssh.connect_timeout = 300
  config.vm.graceful_halt_timeout = 300
  config.vm.provider "libvirt" do |libvirt|
    libvirt.driver = "qemu"
    libvirt.cpu_mode = "custom"
    libvirt.cpu_model = "Nehalem"
    libvirt.graphics_type = "none"
    libvirt.kernel = "$folder/kernel"
    libvirt.initrd = "$folder/initrd"
    libvirt.cmd_line = "root=/dev/vda rw net.ifnames=0 mitigations=off quiet"
  end
end
END
tar -C "$folder" -cf "$folder/ranklab.box" metadata.json Vagrantfile box.img
rm -rf --one-file-system "$root" "$folder/disk" "$folder/box.img"
