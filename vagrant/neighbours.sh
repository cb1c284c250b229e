#!/bin/sh
# Lets the nodes name, and log in to, each other, and lists them in ~/hosts.
# Usage: neighbours.sh SLOTS ADDRESS...
set -eu
slots=$1 && shift
home=/home/vagrant
keys=/ranklab/vagrant/.vagrant/keys # on the host, where every node sees it

sed -i '/[[:space:]]node[0-9]\+\([[:space:]]\|$\)/d' /etc/hosts
: >$home/hosts
number=0
for address in "$@"; do
    number=$((number + 1))
    echo "$address node$number" >>/etc/hosts
    echo "node$number slots=$slots" >>$home/hosts
done
chown vagrant $home/hosts

# Each node keeps its private key, and publishes the other half.
[ -e $home/.ssh/id_ed25519 ] || runuser -u vagrant -- ssh-keygen -q -t ed25519 -N '' -f $home/.ssh/id_ed25519
name=$(hostname -s)
mkdir -p $keys
cp $home/.ssh/id_ed25519.pub "$keys/$name.user"
echo "$name $(cat /etc/ssh/ssh_host_ed25519_key.pub)" >"$keys/$name.host"
chmod -R a+rX $keys
chown -R vagrant $keys 2>/dev/null || true # VirtualBox's shared folders have one owner anyway

cat >/etc/ssh/ssh_config.d/cluster.conf <<END
Host node*
    UserKnownHostsFile $keys/%h.host
END
cat >/usr/local/sbin/cluster-keys <<END
#!/bin/sh
[ "\$1" != vagrant ] || cat $keys/*.user
END
chmod 755 /usr/local/sbin/cluster-keys
cat >/etc/ssh/sshd_config.d/cluster.conf <<END
AuthorizedKeysCommand /usr/local/sbin/cluster-keys %u
AuthorizedKeysCommandUser vagrant
END
systemctl reload ssh
