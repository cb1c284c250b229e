#!/usr/bin/env bash
# Runs programs/skeletons.c in SimGrid and on a modelled machine of the same shape.
# Prints "NAME<TAB>SIMGRID<TAB>MODELLED", in seconds. Usage: simgrid.sh [SHAPE:RANKS]...
set -euo pipefail
checkout=$(cd "${0%/*}/../.." && pwd)
ranklab=$checkout/${BUILD:-build}/bin/ranklab
source=$checkout/tests/model/programs/skeletons.c
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
smpicc -O2 "$source" -o simulated -lm

# Every link takes 1 us and carries 1 GB/s each way. Usage: describe SHAPE
describe() {
    local topology='' keys='latency = 2 us'
    case $1 in
    fat-tree) # one link up from each switch of 16 nodes
        topology='topology="FAT_TREE" topo_parameters="2;16,16;1,1;1,1"'
        keys+=$'\nchildren = 16\noversubscription = 16'
        ;;
    torus)
        topology='topology="TORUS" topo_parameters="16,16"'
        keys=$'latency = 1 us\ntorus = 16x16'
        ;;
    esac
    cat >platform.xml <<END
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="nodes" prefix="node" suffix="" radical="0-255" speed="1Gf" bw="1GBps" lat="1us"
           sharing_policy="SPLITDUPLEX" loopback_bw="10GBps" loopback_lat="0" $topology/>
</platform>
END
    cat >machine.ini <<END
[machine]
format = 1
nodes = 256
cores = 1
[network]
topology = $1
bandwidth = 1 GB/s
hop_latency = 1 us
eager_limit = 65535 B
$keys
[collectives]
broadcast = binomial
allreduce = recursive-doubling
alltoall = pairwise
END
}

settings=(network/model:CM02 network/crosstraffic:0 network/TCP-gamma:0 smpi/simulate-computation:no
    smpi/async-small-thresh:65536 smpi/send-is-detached-thresh:65536 smpi/wtime:0
    smpi/bcast:binomial_tree smpi/allreduce:rdb smpi/alltoall:ring)
seq -f 'node%g' 0 255 >hosts
(($# > 0)) || set -- switch:16 switch:256 fat-tree:64 fat-tree:256 torus:256
for case; do
    describe "${case%:*}"
    smpirun -np "${case#*:}" -platform platform.xml -hostfile hosts "${settings[@]/#/--cfg=}" \
        --log=root.thres:error ./simulated >theirs
    "$ranklab" run -n "${case#*:}" --machine machine.ini "$source" >ours </dev/null || { cat ours >&2 && exit 1; }
    awk -F '\t' -v where="${case#*:} on a ${case%:*}" '
        NR == FNR { theirs[$1] = $2; next }
        NF == 2 { print $1 ", " where "\t" theirs[$1] "\t" $2 }' theirs ours
done
