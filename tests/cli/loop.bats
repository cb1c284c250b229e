#!/usr/bin/env bats
# The student's loop.
# shellcheck disable=SC2154

load helpers

lab() {
    exits "$1" make -C "$checkout" "${@:2}" </dev/null
}

# Only a check that really ran reports a seed.
was_run() {
    reported 0 check "$@"
    holds '.stages[0] | has("seed")' >/dev/null
}

@test "make lab-1 runs the solved stage, shows who sent what, and states the next task" {
    lab 0 lab-1
    says "[0] hello from rank 3"
    says "from 3   1 (32 B)"
    says "1/5 stages, 10/50 points"
    says "Next: 1.2 who am I"
    says "Write a whole MPI program"
    says "make${STACK:+ STACK=$STACK} lab-1 STAGE=3"
}

@test "an untouched bug stage shows its task and its finding, and is not a failure" {
    lab 0 lab-1 STAGE=4
    says "Next: 1.4 ring"
    says "deadlock (4 ranks"
    reported 1 check 1.4
    holds '.stages[0] | .status == "todo" and .points == 0 and .max_points == 10 and .findings[0].kind == "deadlock"'
}

@test "make lab-N stops at the first failure, and check goes on" {
    solve 1.2 1.3 1.5
    echo '/* begun */' >>"$ring"
    lab 2 lab-1
    says "3/5 stages"
    says "✗ 1.4 ring"
    says "· 1.5 halo"
    reported 1 check 1
    holds '[.stages[].status] == ["passed", "passed", "passed", "failed", "passed"]'
    reported 0 list
    holds '[.stages[].status][:6] == ["passed", "passed", "passed", "failed", "passed", "todo"]'
    holds '.stages[3] | .id == "1.4" and .file == "labs/01-mpi-hello/4-ring.c" and .title == "ring"'
    solve 1.4
    lab 0 lab-1
    says "Lab 1 is complete. Next: make${STACK:+ STACK=$STACK} lab-2"
}

@test "a wrong result shows the smallest case, expected beside actual, and the output by rank" {
    solve 1.4
    sed -i 's/#include "lab.h"/&\n#include <stdio.h>/; s/return sum;/printf("sum %d\\n", sum); return -5;/' "$ring"
    reported 1 check 1.4 --seed 7
    sum=$(sed -n 's/.*\[2\] sum //p' <<<"$output")
    ((sum > 0 && sum < 400))
    [[ $output =~ expected\ +actual.*sum\ +$sum\ +-5 ]]
    says "rank 3 was given value ="
    says "check 1.4 --seed 7"
    first=$output
    reported 1 check 1.4 --seed 7
    [[ $output == "$first" ]]
}

@test "a pass is remembered until the file, its check or the seed changes" {
    solve 1.3 1.4
    was_run 1.3
    was_run 1.4
    exits 1 was_run 1.4
    was_run 1.4 --seed 3
    echo '/* edited */' >>"$ring"
    was_run 1.4
    echo '/* edited */' >>labs/01-mpi-hello/check/4-ring.judge.c
    was_run 1.4
    sed -i 's/^ranks = 4 5 2 1/ranks = 3/' labs/01-mpi-hello/lab.ini
    was_run 1.4
    exits 1 was_run 1.3
}

@test "going back to a text that passed runs it again, so that the replay is of that" {
    solve 1.4
    was_run 1.4
    sed -i 's/return sum;/return -1;/' "$ring"
    exits 1 ranklab check 1.4
    solve 1.4
    was_run 1.4
    exits 1 was_run 1.4
}

@test "memory from malloc holds a value that cannot pass for zero" {
    printf '#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n%s\n' \
        'int main(void) { MPI_Init(0, 0); double *x = malloc(8000); printf("%g", x[999]); MPI_Finalize(); }' >unset.c
    exits 0 ranklab run -n 1 unset.c
    says "-5.31386e+303"
}

@test "a stage with show = output shows what it printed, after a remembered pass too" {
    solve 1.4
    sed -i 's/#include "lab.h"/&\n#include <stdio.h>/; s/return sum;/printf("sum of %d\\n", size); &/' "$ring"
    exits 0 ranklab check 1.4
    never_says "sum of"
    sed -i 's/^file = 4-ring.c/&\nshow = output/' labs/01-mpi-hello/lab.ini
    was_run 1.4
    says "Stage 1.4 printed:"
    says "    sum of 4"
    never_says "sum of 5"
    reported 0 check 1.4
    holds '.stages[0] | (has("seed") | not) and (.output | startswith("sum of 4\nsum of 4\n"))'
    lab 0 lab-1 STAGE=4
    says "    sum of 4"
    sed -i 's/return sum;/return -1;/' "$ring"
    exits 1 ranklab check 1.4
    never_says "Stage 1.4 printed:"
}

@test "--solution and --from never change progress, and --from takes only stage files" {
    reported 0 check 1.4 --solution
    reported 0 check 1.4 --from solutions
    lab 0 lab-2 STAGE=4 SOLUTION=1
    [[ ! -e .ranklab ]]
    cp -R labs handed-in
    echo '#error not mine' >handed-in/01-mpi-hello/lab.h
    echo 'void rl_judge_assess(void *c) {}' >handed-in/01-mpi-hello/check/3-ping-pong.judge.c
    echo '/* begun */' >>handed-in/01-mpi-hello/3-ping-pong.c
    reported 1 check 1.3 --from handed-in
    holds '.stages[0].findings[0].kind == "wrong-result"'
    exits 2 ranklab check 1.3 --from nowhere
}

@test "each hint shows one more" {
    exits 0 ranklab hint 1.4
    says "Hint 1 of 3"
    never_says "Hint 2"
    ranklab hint 1.4
    ranklab hint 1.4
    exits 0 ranklab hint 1.4
    says "Hint 3 of 3"
    says "last hint"
}

@test "lesson shows a lab, or one stage" {
    exits 0 ranklab lesson 1
    says "Flynn"
    exits 0 ranklab lesson 1.4
    says "Stage 1.4: ring"
    never_says "Stage 1.5"
}

@test "the solution opens once the stage is passed" {
    exits 1 ranklab solution 1.4
    never_says MPI_Sendrecv
    solve 1.4
    ranklab check 1.4
    exits 0 ranklab solution 1.4
    says MPI_Sendrecv
    never_says '//>'
}

@test "reset keeps every backup" {
    printf 'first\r\n' >"$ring"
    ranklab reset 1.4
    echo second >"$ring"
    exits 0 ranklab reset 1.4
    says ".ranklab/backups/01-mpi-hello/4-ring.c.2"
    cmp "$ring" labs/01-mpi-hello/.starters/4-ring.c
    [[ $(cat .ranklab/backups/*/*) == $'first\r\nsecond' ]]
}

@test "watch notices a save that keeps the file's time" {
    env --default-signal=INT ranklab watch 1 </dev/null >log 2>&1 3>&- &
    eventually grep -q Watching log
    touch -r "$ring" stamp
    solve 1.4
    touch -r stamp "$ring"
    eventually grep -q '✓ 1.4' log || true
    kill -INT $!
    wait $!
    grep -q '✓ 1.4' log
}

@test "debug stops the chosen rank of the failing case in gdb" {
    run timeout 120 ranklab debug 1.4 --rank 2 <<<$'next\nnext\nnext\nprint rank\nprint size\nquit'
    [[ $output != *"ptrace: Operation not permitted"* ]] || skip "gdb may not attach here"
    says "ring_sum (value="
    says "= 2"
    says "= 4"
    [[ -z $(survivors) && -z $(ls -A "$TMPDIR") ]]
    exits 2 ranklab debug 1.4 --rank 4
}

@test "an autograder fails the stages that are not done, and only those" {
    solve 1.3
    exits 1 env -i STACK="${STACK:-}" PATH="${PATH//${BATS_LIBEXEC:-none}:/}" SUBMISSION=labs bats --tap "$checkout/tests/grade/lab-01.bats" 3>&-
    [[ $(grep -E '^(not )?ok' <<<"$output" | cut -d' ' -f1 | xargs) == "ok not ok not not" ]]
}

@test "launches that were started early are each judged on their own, and leave nothing behind" {
    solve 1.4
    sed -i 's/return sum;/return sum + (size == 2);/' "$ring"
    reported 1 check 1.4
    says "wrong-result (2 ranks"
    [[ -z $(survivors) && -z $(ls -A "$TMPDIR") ]]
    echo 'not C' >>"$ring"
    exits 1 ranklab check 1.4
    says "build"
    [[ -z $(survivors) && -z $(ls -A "$TMPDIR") ]]
}
