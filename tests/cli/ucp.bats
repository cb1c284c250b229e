#!/usr/bin/env bats
# The UCP probe on correct programs, and lib/reference/comm's UCP back end.
# shellcheck disable=SC2154 # set in helpers.bash
load helpers

# Usage: passes RANKS PROGRAM 'SCENARIO...' [FILTER]; on both transports, with --strict and without.
passes() {
    for transport in sm tcp; do
        for strict in --strict --no-strict; do
            # shellcheck disable=SC2086 # several words
            UCX_TLS=$transport,self reported 0 run -n "$1" $strict "$(built "$2")" $3
            holds "${4:-.findings == []}"
        done
    done
}

# A filter: no findings, and rank $1's UCP traffic is the rows $2, each [op, to, count, bytes].
sends() {
    echo ".findings == [] and
          ([.traffic[] | select(.api == \"ucp\" and .from == $1) | [.op, .to, .count, .bytes]] | sort) == $2"
}

@test "lib/reference/comm's UCP back end conforms on shared memory and on tcp" {
    passes 3 comm.c ucp '.findings == [] and ([.traffic[] | .api + " " + .op] | unique) ==
                         ["ucp atomic", "ucp get", "ucp put", "ucp send"]'
    says "direct pointer: no"
    for ranks in 1 2 5; do
        UCX_TLS=sm,self reported 0 run -n $ranks --strict "$(built comm.c)" ucp
        says "direct pointer: yes"
    done
}

@test "every kind of operation has its peer and its exact bytes" {
    passes 3 ucp_correct.c one_of_each \
        "$(sends 2 '[["atomic",0,2,12], ["get",0,1,24], ["put",0,1,16], ["send",0,3,600]]')"
}

@test "the older calls are counted once" {
    passes 3 ucp_correct.c older_calls \
        "$(sends 0 '[["atomic",1,4,32], ["get",1,3,24], ["put",1,3,24], ["send",1,3,24]]')"
}

@test "an active message's reply finds its rank" {
    passes 3 ucp_correct.c active_reply "($(sends 1 '[["send",0,1,16]]')) and ($(sends 0 '[["send",1,1,6]]'))"
}

@test "endpoints made by port find their ranks" {
    UCX_TLS=tcp,self reported 0 run -n 3 --strict "$(built ucp_correct.c)" client_server
    holds "($(sends 0 '[["send",1,1,8], ["send",2,1,8]]')) and ($(sends 2 '[["send",0,1,8]]'))"
}

@test "threads may share a worker" {
    passes 2 ucp_correct.c shared_worker "$(sends 0 '[["send",1,600,2400]]')"
}

@test "each right way of ordering writes passes" {
    passes 2 ucp_correct.c ordered_writes
    passes 3 ucp_correct.c message_to_a_third
}

@test "a put that its target polls for is no finding" {
    passes 2 ucp_correct.c polled_puts
}

@test "a receive that completes at once has its tag and length, and one can be cancelled" {
    passes 2 ucp_correct.c receive_at_once
}

@test "what an exit handler releases is no leak" {
    passes 2 ucp_correct.c tidies_at_exit
}

@test "a worker that sleeps is woken" {
    passes 3 ucp_correct.c sleeps_until_woken
}

mpi_over_ucx() {
    export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
}

@test "UCP beneath MPI is neither counted nor blamed" {
    mpi_over_ucx
    passes 2 ucp_correct.c beside_mpi "($(sends 0 '[["send",1,1,4]]')) and
        [.traffic[] | select(.api == \"mpi\" and .op == \"send\") | [.count, .bytes]] == [[10, 40]]"
}

@test "UCP calls beneath MPI are in the trace as its children" {
    mpi_over_ucx
    reported 0 run -n 2 --strict --trace run.rltrace "$(built ucp_correct.c)" beside_mpi
    ranklab export run.rltrace -o run.csv
    # Rank 0's sends of 4 bytes to rank 1, by whether they are traffic and whether they are nested.
    # shellcheck disable=SC2016 # awk's fields
    exits 0 awk -F, '$1 == 0 && $4 == "ucp" && $5 == "send" && $6 == 1 && $7 == 4 { n[$9 $10]++ }
                     END { print n["01"] " beneath, " n["10"] " beside" }' run.csv
    says "10 beneath, 1 beside"
}

@test "ucx_perftest's traffic is what its arguments say" {
    # A test that only writes ends with one write more, which tells the server to stop.
    while read -r name op bytes count; do
        reported 0 run --no-strict -n 2 sh "$checkout/tests/bench/programs/perftest.sh" -t "$name" -s "$bytes" -n 1000 -w 0
        # A newer one also tells the server to stop reading, with a put of one byte.
        holds "del(.traffic[] | select(.op == \"put\" and .bytes == 1)) |
               $(sends 0 "[[\"$op\", 1, $count, $((count * bytes))]]")"
    done <<END
tag_lat send 24 1000
tag_bw send 70000 1000
ucp_put_bw put 4096 1001
ucp_get get 100 1000
ucp_fadd atomic 8 1001
END
}

@test "short stream receives, data that is kept by the rules, and stores through a pointer pass" {
    passes 2 ucp_correct.c 'short_reads data_kept direct_stores'
}

@test "UCX's shared files are made in the run's own folder, which is removed even after a kill" {
    UCX_TLS=posix,self reported 0 run -n 1 "$(built ucp_correct.c)" shared_files
}
