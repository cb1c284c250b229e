#!/bin/sh
# Starts Debian's Slurm on the hosts that tests/cluster/network.sh has made. Run it on their login
# host, whose /etc and /run they share and nobody else sees. Usage: daemons.sh FOLDER
set -eu
PATH=$PATH:/usr/sbin
[ "$(hostname)" = login ] || { echo 'daemons.sh is for the test cluster alone' >&2 && exit 2; }

rm -rf /etc/slurm
mkdir -p /etc/slurm /run/slurm /run/munge
cat >/etc/slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=login
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/%n
SlurmctldPidFile=/run/slurm/login.pid
SlurmdPidFile=/run/slurm/%n.pid
SlurmctldLogFile=/run/slurm/login.log
SlurmdLogFile=/run/slurm/%n.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
NodeName=node[1-3] CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf # the other would ask systemd for a scope

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
for node in node1 node2 node3; do
    nsenter --target "$(cat "$1/$node")" --net --mount --uts --ipc --pid slurmd
done
