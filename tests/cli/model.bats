#!/usr/bin/env bats
# MPI, clocks and threads on a modelled machine.
# shellcheck disable=SC2154 # set in helpers.bash
load helpers

@test "MPI's transfers and collectives take what arithmetic says" {
    exits 0 ranklab run -n 4 --machine "$checkout/tests/model/round.ini" "$checkout/tests/model/programs/arithmetic.c"
    awk -F '\t' 'NF == 3 && ++rows && ($3 > 1.01 * $2 || $3 < 0.99 * $2) { print; wrong = 1 }
                 END { exit wrong || rows != 16 }' <<<"$output"
}

@test "each of MPI's calls gives what the real library gives" {
    mpicc -g "$programs/modelled_calls.c" -o calls
    ranklab run --no-strict -n 6 ./calls </dev/null | grep -E ' [0-9a-f]{16}$' | sort >real
    ranklab run --machine myrinet -n 6 ./calls </dev/null | grep -E ' [0-9a-f]{16}$' | sort >modelled
    (($(wc -l <real) > 400))
    diff real modelled
}

@test "OpenMP and pthreads give what the real runtimes give" {
    export OMP_NUM_THREADS=4
    g++ -O2 -fopenmp "$programs/modelled_threads.cpp" -o threads
    ranklab run --machine infiniband -n 1 "$programs/modelled_threads.cpp" </dev/null | grep '^line' >modelled
    ./threads | diff - modelled
}

@test "clocks, sleeps, polls, wildcards and atomics follow modelled time" {
    reported 0 run --machine myrinet -n 4 "$programs/modelled_time.c" a_count_of_polls_runs_out_first \
        a_column_costs_more_than_a_row an_hour_passes_at_once polls_that_give_up \
        the_earliest_sender_comes_first the_earliest_atomic_comes_first neighbours_share_memory
    holds '.model.seconds > 3602 and .model.seconds < 3603'
}

@test "threads take the modelled cores and share their memory" {
    reported 0 run --machine infiniband -n 1 "$programs/modelled_time.c" threads_scale_by_their_schedule \
        threads_share_the_memory_that_they_first_touched threads_queue_for_rand_and_add_to_the_processor_time \
        threads_take_turns_on_a_plain_flag
    says "speed-ups:"
    says "sweeps:"
}

@test "a work pool gives the same digits twice, and its workers' speed-up" {
    reported 0 run --machine infiniband -n 1 "$checkout/lib/programs/pool.c"
    local alone first
    alone=$(jq .model.seconds report.json)
    reported 0 run --machine infiniband -n 9 "$checkout/lib/programs/pool.c"
    holds "$alone / .model.seconds | . > 7.8 and . < 8"
    first=$(jq .model.seconds report.json)
    PADDING=$(seq 1000) reported 0 run --machine infiniband -n 9 "$checkout/lib/programs/pool.c"
    holds ".model.seconds == $first"
}

@test "a deadlock is found under the model, and what has no model is refused by name" {
    reported 1 run --machine myrinet "$programs/hangs.c" large_sends
    holds '.findings[0].kind == "deadlock" and .model.seconds == null'
    reported 1 run --machine myrinet "$programs/lookalikes.c" two_halves
    holds '.findings[0] | .kind == "unsupported" and (.message | contains("MPI_Intercomm_create"))'
}

@test "a modelled run that can go no further ends at once" {
    reported 1 run --machine myrinet -n 2 "$programs/modelled_time.c" joins_with_the_lock_held
    holds '.findings[0] | .kind == "deadlock" and (.message | contains("every thread waits"))'
    reported 1 run --machine myrinet -n 2 "$programs/modelled_time.c" roots_differ
    holds '.findings[0].kind | IN("deadlock", "collective-mismatch")'
    says "MPI_Reduce(&word"
}
