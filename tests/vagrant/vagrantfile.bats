#!/usr/bin/env bats
# The Vagrantfile, with no machine started. `make test-vagrant` starts some.
# shellcheck disable=SC2154 # bats sets $output
load ../common

setup() {
    sandbox=$(mktemp -d)
    mkdir -p "$sandbox/my course/vagrant" "$sandbox/my work"
    cp "$BATS_TEST_DIRNAME"/../../vagrant/* "$sandbox/my course/vagrant"
    cd "$sandbox/my course/vagrant" || return
    export VAGRANT_HOME=$sandbox/home VAGRANT_CHECKPOINT_DISABLE=1 LC_ALL=C.UTF-8
}

describe() {
    ruby "$BATS_TEST_DIRNAME/describe.rb" "$1" >report.json
}

@test "the Vagrantfile is valid, and gives two nodes under either provider" {
    exits 0 vagrant validate --ignore-provider
    describe virtualbox
    holds 'map([.name, .address, .box, .memory]) ==
           [["node2", "192.168.56.12", "bento/debian-12", 2048], ["node1", "192.168.56.11", "bento/debian-12", 2048]]'
    holds '.[1].provisioners[-1] == "health" and all(.shares | keys == ["/ranklab"])'
    describe libvirt
    holds 'length == 2 and all(.box == "debian/bookworm64" and .shares["/ranklab"].type == "virtiofs")'
}

@test "each setting is followed, from a file as Windows saves it" {
    printf '\xef\xbb\xbf' >cluster.yml
    printf '%s\r\n' 'nodes: 3' 'memory: 1024' 'cpus: 4' 'network: 10.9.8' 'box: my/own' \
        'workspace: ../../my work' >>cluster.yml
    for provider in virtualbox libvirt; do
        describe $provider
        holds 'map(.address) == ["10.9.8.13", "10.9.8.12", "10.9.8.11"] and
               all(.memory == 1024 and .cpus == 4 and .box == "my/own" and
                   (.shares["/course"].from | endswith("/my work")))'
    done
}

@test "a bad setting is refused by name" {
    for line in 'nodes: 1' 'memory: 2G' 'network: 192.168.300' 'network: 192.0.2' 'workspace: nowhere' 'noodles: 2'; do
        echo "$line" >cluster.yml
        exits 1 ruby -r ./settings -e 'ClusterSettings.new("cluster.yml")'
        says 'cluster.yml: '
        says "${line%%:*}"
    done
    echo 'nodes: [' >cluster.yml
    exits 1 vagrant validate --ignore-provider
    says 'cluster.yml: '
}
