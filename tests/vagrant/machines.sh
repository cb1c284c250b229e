#!/usr/bin/env bash
# A student's cluster from `vagrant up` to `vagrant destroy`. Usage: machines.sh CHECKOUT BOX
# shellcheck disable=SC2016,SC2088 # for the shell on node1
set -euo pipefail
cd "$1/vagrant"

step() {
    echo "# after $((SECONDS / 60)) min: $1"
}

# Runs a command, which must succeed and print $1.
expect() {
    "${@:2}" 2>&1 </dev/null | tee "$HOME/said"
    grep -q "$1" "$HOME/said"
}

inside() {
    vagrant ssh --no-tty -c "cd /ranklab && $1"
}

step 'up'
vagrant box add --name ranklab "$2" >/dev/null
printf 'box: ranklab\nmemory: 1536\ncpus: 1\n' >cluster.yml
expect 'The cluster is healthy' vagrant up

step 'a reload keeps Soft-RoCE, and provisioning can be repeated'
vagrant reload
for node in node1 node2; do
    expect 'rxe0/1 state ACTIVE' vagrant ssh $node --no-tty -c 'rdma link'
done
expect 'The cluster is healthy' vagrant provision
expect '^2 2' inside 'echo $(grep -c node /etc/hosts) $(grep -c . ~/hosts)'
expect '^node1' inside 'ssh node2 ssh node1 hostname'

step "the host's files are the ones checked"
expect 'Next: 7.1' inside 'make lab-7 HOSTFILE=~/hosts TRANSPORT=verbs'
for lab in ../labs/{07,11}-*; do
    cp "${lab/labs/solutions}"/[0-9]*.c "$lab"
done

step 'labs 7 and 11 over verbs'
inside 'ranklab check 7 11 --hostfile ~/hosts --transport verbs --json report.json'
jq -e '.stages | length == 11 and all(.status == "passed") and
       [.[] | select(.reason != "across hosts on verbs").id] == ["7.4", "11.5"]' ../report.json

step 'work done inside survives destroy'
inside 'echo "/* from node1 */" >>labs/07-ucp-rma/3-put.c'
vagrant destroy --force
grep -q 'from node1' ../labs/07-ucp-rma/3-put.c
[[ -z $(virsh list --all --name) && -z $(ls -A ../build) ]]
step 'all passed'
