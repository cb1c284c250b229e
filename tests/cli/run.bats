#!/usr/bin/env bats
# ranklab run: output, traffic, and silence on correct programs.
# shellcheck disable=SC2154,SC2016

load helpers

@test "traffic is in world ranks, and a get belongs to its caller" {
    for mode in --strict --no-strict; do
        reported 0 run "$mode" --seed 7 "$(built correct.c)" reversed
        holds '.schema == 1 and .status == "passed" and .ranks == 4 and .findings == [] and .kernels == []'
        holds '[.traffic[] | select(.to != null) | [.api, .op, .from, .to, .count, .bytes]] ==
               [["mpi","get",3,2,1,16], ["mpi","put",3,2,1,24], ["mpi","send",3,2,1,40]]'
        holds '[.traffic[] | select(.to == null) | [.op, .bytes]] == [range(4) | ["allreduce", 16]]'
    done
    holds '.seed == 7'
}

@test "every form of send and wait is counted once, and MPI_PROC_NULL never" {
    for mode in --strict --no-strict; do
        reported 0 run -n 3 "$mode" "$(built correct.c)" every_form
        holds '[.traffic[] | [.from, .to, .count, .bytes]] == [[0,1,25,100], [1,2,25,100], [2,0,25,100]]'
    done
}

@test "a slow rank, a huge transfer and buffered sends raise no alarm" {
    for mode in --strict --no-strict; do
        reported 0 run -n 3 $mode "$(built correct.c)" slow_rank huge_transfer buffered_ring
    done
}

@test "totals stay exact when events are dropped, and the trace keeps to its cap" {
    # Stopping the collector fills the rings for certain.
    mpicc -O2 "$programs/correct.c" -o correct
    ranklab run --no-strict -n 2 --max-trace 1 --trace t.rltrace --json report.json \
        sh -c 'touch "ready.$RANKLAB_RANK"; until [ -e go ]; do sleep 0.05; done
               ./correct torrent; touch "done.$RANKLAB_RANK"' </dev/null >/dev/null 3>&- &
    eventually test -e ready.0 -a -e ready.1
    kill -STOP $!
    touch go
    eventually test -e done.0 -a -e done.1 || true
    kill -CONT $!
    wait $!
    holds '.dropped_events > 0 and [.traffic[] | [.count, .bytes]] == [[50000,200000], [50000,200000]]'
    (($(stat -c %s t.rltrace) < 1100000))
}

@test "under --strict no event is dropped" {
    reported 0 run -n 2 --strict --max-trace 1 --trace t.rltrace "$(built correct.c)" torrent
    holds '.dropped_events == 0 and .traffic[0].count == 50000'
    (($(stat -c %s t.rltrace) > 1000000 && $(stat -c %s t.rltrace) < 1100000))
}

@test "a run is strict unless told otherwise, and says last which checks were off" {
    reported 1 run "$programs/hangs.c" ring_of_sends
    holds '.findings[0].kind == "deadlock" and .checks_off == []'
    never_says "Not checked"
    reported 0 run --no-strict "$programs/hangs.c" ring_of_sends
    holds '.checks_off | length == 1 and (.[0] | contains("--no-strict"))'
    [[ ${lines[-1]} == "No findings on 4 ranks. Not checked: latent deadlocks"*"--no-strict was given." ]]
    mpicc -g "$programs/hangs.c" -o hangs
    reported 1 run ./hangs ring_of_sends
    holds '.checks_off | length == 2 and all(contains("prebuilt")) and (.[1] | contains("loads and stores"))'
    [[ ${lines[-1]} == "Not checked: memory overruns"* ]]
}

@test "64 ranks run" {
    reported 0 run -n 64 --strict "$(built correct.c)" ring
    holds '.traffic | length == 64 and all(.to == (.from + 1) % 64)'
}

@test "arguments reach the program as typed, and each rank knows its number" {
    exits 0 ranklab run -np 2 sh -c 'echo "$RANKLAB_RANK: [$1] [$2] [$3] [$4]"' sh 'a b' : -n '' </dev/null
    says '0: [a b] [:] [-n] []'
    says '1: [a b] [:] [-n] []'
}

@test "rank 0 reads standard input" {
    exits 0 ranklab run -n 2 "$(built correct.c)" echo <<<"a line"
    says "read a line"
}

@test "output cannot drive the terminal" {
    reported 0 run -n 1 "$(built correct.c)" escapes
    says '\x1b[2J\x1b]0;title\x07\x0d"quoted"'
    says '\x9b 漢字'
    never_says $'\033'
}

@test "a file's name cannot drive the terminal or break the JSON" {
    name=$'bad "\033[31m\xff.c'
    echo 'int main(void) { return *(volatile int *)0; }' >"$name"
    reported 1 run -n 1 "$name"
    never_says $'\033'
    holds '.findings[0] | .kind == "crash" and .sites[0].line == 1'
}

@test "ranks see no network but loopback, where the system allows it" {
    ranklab doctor | grep -q 'gets a private one' || skip "no network namespaces here"
    exits 0 ranklab run -n 1 sh -c 'echo up: $(cut -c1-6 /proc/net/route | tail -n +2) $(grep -c lo: /proc/net/dev)' </dev/null
    says "up: 1"
}

@test "bad usage is refused with status 2, and no source file is overwritten" {
    cp "$programs/correct.c" mine.c
    exits 2 ranklab run -n 0 true
    says "-n needs a whole number from 1 to 256"
    exits 2 ranklab run --timeout soon true
    exits 2 ranklab run --nonsense true
    exits 2 ranklab run
    exits 2 ranklab run missing.c
    says "missing.c is missing"
    exits 2 ranklab run no-such-program
    exits 2 ranklab run --json mine.c true
    exits 2 ranklab run --trace mine.c true
    cmp mine.c "$programs/correct.c"
    exits 2 ranklab frobnicate
}

@test "lib/reference/comm's MPI back end conforms" {
    for ranks in 1 2 5; do
        reported 0 run -n $ranks --strict "$(built comm.c)" mpi
    done
    reported 0 run --no-strict -n 3 "$(built comm.c)" mpi
    holds '[.traffic[].op] | unique == ["atomic", "get", "put", "send"]'
}

@test "doctor moves data, and fails with a cure when MPI cannot" {
    exits 0 ranklab doctor
    says "moved 1 MiB between two ranks under the probe"
    OMPI_MCA_btl=self exits 3 ranklab doctor
    says "Unset any OMPI_MCA_"
}
