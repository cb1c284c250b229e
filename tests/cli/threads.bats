#!/usr/bin/env bats
# MPI's thread levels, and races among threads: in `run`, and in stages with `races = check`.
# shellcheck disable=SC2154,SC2016 # set in helpers.bash; jq's own variables
load helpers

@test "a second thread that calls MPI breaks the two lowest levels, under --strict" {
    for level in single funneled; do
        reported 1 run -n 2 --strict "$(built threads.c)" second_thread $level
        found_at call-order threads.c second_thread
        says "MPI_THREAD_${level^^}"
    done
}

@test "calls that the thread level allows pass, and are counted once" {
    for words in "main_thread funneled" "second_thread serialized" "second_thread multiple"; do
        # shellcheck disable=SC2086 # two arguments
        reported 0 run -n 2 --strict "$(built threads.c)" $words
        holds '.findings == [] and [.traffic[] | [.from, .to, .bytes]] == [[0, 1, 4], [1, 0, 4]]'
    done
}

@test "threads that listen while others work are neither a deadlock nor a stall" {
    reported 0 run -n 2 --strict "$(built threads.c)" listener multiple
    holds '.findings == []'
    never_says "waiting"
}

@test "two threads in MPI at once break MPI_THREAD_SERIALIZED" {
    reported 1 run -n 2 --strict "$(built threads.c)" listener serialized
    found_at call-order threads.c listener
}

@test "threads that crash together give one finding, at the line" {
    for _ in 1 2 3; do
        reported 1 run -n 1 "$(built threads.c)" crash_together funneled
        found_at crash threads.c crash_together
        holds '.findings | length == 1'
    done
}

first_cpu() {
    sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status
}

# The lines of thread_races.c's races, as a JSON list with the one or two of each.
marked_races() {
    grep -no '<[a-z_]*\( other\)\?> \*/' "$programs/thread_races.c" | grep -v '<caller>' |
        jq -Rn '[inputs | capture("(?<line>[0-9]+):<(?<name>[a-z_]+)")] | group_by(.name) |
                map(map(.line | tonumber) | sort) | sort'
}

@test "each kind of race is found with both its lines, on one core too, and again in a replay" {
    exits 1 taskset -c "$(first_cpu)" env OMP_NUM_THREADS=1 \
        ranklab run -n 2 --json report.json --trace trace "$programs/thread_races.c" </dev/null
    holds --argjson marked "$(marked_races)" 'all(.findings[]; .kind == "thread-race") and
        ([.findings[] | [.sites[].line] | unique] | sort) == $marked'
    found_at thread-race thread_races.c sum
    holds --argjson line "$(grep -n '<caller>' "$programs/thread_races.c" | cut -d: -f1)" \
        '.findings[0].sites[0].callers[0].line == $line'
    for words in '`part`' 'what `cells` points to' '`visits`' '`late`' 'collective calls' \
        'same request' 'each probe' 'frees an object' MPI_Finalize; do
        holds --arg words "$words" 'any(.findings[]; .message | contains($words))'
    done
    ranklab export trace --format perfetto -o replay.json
    jq -e '[.traceEvents[] | select(.name == "thread-race")] | length >= 2 * 12' replay.json
}

@test "with each race mended there is no finding" {
    reported 0 run -n 2 -DFIXED "$programs/thread_races.c"
    holds '.findings == [] and all(.checks_off[]; contains("threads") | not)'
}

@test "ordered threads pass, and the second run has the same input and leaves no trace" {
    echo before >log
    exits 0 ranklab run -n 2 --json report.json "$programs/thread_lookalikes.cpp" < <(echo hello)
    holds '.findings == [] and all(.checks_off[]; contains("threads") | not)'
    says "Running it again"
    [[ $(grep -c 'has read hello' <<<"$output") == 1 && $(cat log) == $'before\nhello' ]]
    [[ -e first && ! -e second && ! -e draft ]]
}

@test "a thread may read a window only if it is ordered after the thread that heard of the put" {
    reported 0 run -n 2 "$(built thread_windows.c)" atomic rwlock condition once barrier semaphore \
        omp_barrier omp_ordered omp_tasks
    holds '.findings == []'
    reported 1 run -n 2 "$(built thread_windows.c)" none
    holds --argjson lines "[$(grep -n '<read>\|<put>' "$programs/thread_windows.c" | cut -d: -f1 | paste -sd,)]" \
        '[.findings[] | [.kind, ([.sites[].line] | unique)]] == [["rma-race", $lines]]'
}

@test "a folder with a Makefile is built a second time by its own rules" {
    mkdir hybrid
    cp "$programs/threads.c" hybrid
    printf 'app: threads.c\n\tmpicc -O3 -fopenmp $< -o $@\n' >hybrid/Makefile
    reported 1 run -n 2 hybrid one_by_one serialized
    holds '.findings[0] | .kind == "call-order" and (.message | contains("SERIALIZED"))'
    reported 0 run -n 2 hybrid probe_and_receive multiple
    holds '[.findings[] | [.kind, .severity]] == [["thread-race", "warning"]]'
}

@test "the report says why races were not looked for" {
    reported 0 run -n 2 "$(built threads.c)" main_thread funneled
    holds 'any(.checks_off[]; startswith("races among threads, since the program was prebuilt"))'
    RANKLAB_ARCHER=$PWD reported 0 run -n 2 "$programs/threads.c" main_thread funneled
    holds 'any(.checks_off[]; contains("libomp-dev"))'
    never_says "Running it again"
}

@test "MPI_THREAD_SINGLE allows no call in a parallel region, and only the main thread finalizes" {
    reported 1 run -n 2 "$(built threads.c)" main_thread single
    found_at call-order threads.c second_thread
    reported 1 run -n 1 "$(built threads.c)" finalize_elsewhere multiple
    found_at call-order threads.c finalize_elsewhere
}

# Checks stage 3.3 with the loop on standard input. Usage: survey STATUS [PREFIX]...
survey() {
    cp -R "$checkout"/labs/03-* labs/
    {
        echo '#include "lab.h"'
        echo '#include <omp.h>'
        echo 'void survey(const int *starts, int n, long *total_out, int *longest_out) {'
        echo 'long total = 0; int longest = 0;'
        cat
        echo '*total_out = total; *longest_out = longest; }'
    } >labs/03-parallel-patterns/3-openmp.c
    exits "$1" "${@:2}" ranklab check 3.3 --json report.json </dev/null
}

@test "a race shows at its line even on one core, where the sum would come out right" {
    survey 1 taskset -c "$(first_cpu)" <<'END'
#pragma omp parallel for reduction(max : longest)
for (int i = 0; i < n; i++) {
    const int steps = steps_from(starts[i]);
    total += steps;
    if (steps > longest) longest = steps;
}
END
    holds '.stages[0].findings | length == 1 and .[0].kind == "thread-race" and
           .[0].sites[0].line == 8 and (.[0].message | contains("`total`"))'
}

@test "a missing barrier between two loops is a race" {
    survey 1 <<'END'
int steps[1001];
#pragma omp parallel
{
#pragma omp for nowait
    for (int i = 0; i < n; i++) steps[i] = steps_from(starts[i]);
#pragma omp for reduction(+ : total) reduction(max : longest)
    for (int i = 0; i < n; i++) {
        total += steps[n - 1 - i];
        if (steps[n - 1 - i] > longest) longest = steps[n - 1 - i];
    }
}
END
    holds '.stages[0].findings[0].kind == "thread-race"'
}

@test "locks, barriers, tasks and neighbouring elements are no race" {
    survey 0 <<'END'
int steps[1001];
omp_lock_t lock;
omp_init_lock(&lock);
#pragma omp parallel
{
#pragma omp single
    for (int i = 0; i < n; i++)
#pragma omp task
        steps[i] = steps_from(starts[i]);
#pragma omp for schedule(static, 1)
    for (int i = 0; i < n; i++) {
        omp_set_lock(&lock);
        total += steps[n - 1 - i];
        if (steps[i] > longest) longest = steps[i];
        omp_unset_lock(&lock);
    }
}
omp_destroy_lock(&lock);
END
}

@test "a stage that is checked for races still catches a crash in a thread" {
    survey 1 <<'END'
#pragma omp parallel for
for (int i = 0; i < n; i++) ((int *)0)[i] = starts[i];
END
    holds '.stages[0].findings[0] | .kind == "crash" and .sites[0].line == 6'
}

@test "a stage that is checked for races still catches an overrun, and needs its detector" {
    survey 1 <<'END'
#pragma omp parallel for reduction(+ : total)
for (int i = 0; i < n; i++) total += steps_from(starts[i]) + starts[i + 1];
END
    holds '.stages[0].findings[0].kind == "memory"'
    RANKLAB_ARCHER=$PWD exits 3 ranklab check 3.3 </dev/null
    says libomp-dev
}
