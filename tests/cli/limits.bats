#!/usr/bin/env bats
# Runaway programs and violent endings leave nothing behind.
# shellcheck disable=SC2154

load helpers

start_idle_run() {
    # A background job of a script would otherwise ignore SIGINT.
    env --default-signal=INT ranklab run --json report.json "$(built limits.c)" idle </dev/null >log 2>&1 3>&- &
    eventually grep -q 'started as' log
    [[ -n $(survivors) ]]
}

@test "an endless loop is stopped, at its line" {
    hangs "started as" 1 -n 2 "$(built limits.c)" endless
    found_at timeout limits.c endless
    nothing_is_left
}

@test "an output flood is stopped" {
    ranklab run --max-output 1 --json report.json "$(built limits.c)" flood </dev/null >log || true
    holds '.findings[0] | .kind == "limit" and (.message | contains("printed more than 1 MiB"))'
    (($(stat -c %s log) < 2000000))
    nothing_is_left
}

@test "a fork loop is stopped" {
    reported 1 run -n 2 "$(built limits.c)" forks
    holds '.findings[0].kind == "limit"'
    nothing_is_left
}

@test "runaway memory is stopped" {
    reported 1 run -n 2 --max-memory 300 "$(built limits.c)" hoard
    holds '.findings[0] | .kind == "limit" and (.message | contains("300 MiB"))'
    nothing_is_left
}

@test "Ctrl-C ends the run" {
    start_idle_run
    kill -INT $!
    wait $! || status=$?
    ((status == 130))
    grep -q interrupted log
    nothing_is_left
}

@test "kill -9 of a rank is a crash of that rank" {
    start_idle_run
    kill -KILL "$(sed -n 's/started as //p' log)"
    wait $! || status=$?
    ((status == 1))
    holds '.findings | length == 1 and (.[0] | .kind == "crash" and [.sites[].rank] == [0])'
    nothing_is_left
}

@test "kill -9 of ranklab leaves nothing" {
    start_idle_run
    kill -KILL $!
    eventually nothing_is_left
}

@test "a stage's budget is processor time" {
    sed -i 's/^kind = bug/&\ncpu_seconds = 1/' labs/01-*/lab.ini
    sed -i 's/int token = value;/for (long i = 0; rank == 1 \&\& i < 50000000000; i++) {} &/' "$ring"
    reported 1 check 1.4
    holds '.stages[0].findings[0] | .kind == "timeout" and .sites[0].rank == 1 and (.message | contains("processor"))'
}

@test "a stage that communicates without end meets a limit" {
    solve 1.4
    sed -i 's/step < size;/step < 5000000;/; s/sum += token;//' "$ring"
    reported 1 check 1.4
    holds '.stages[0].findings[0].kind | . == "limit" or . == "timeout"'
}
