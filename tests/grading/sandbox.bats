#!/usr/bin/env bats
# What a submission can reach, and what happens when the machine is at fault.
# shellcheck disable=SC2154 # the helpers set these

load helpers

@test "a submission sees no solution, check, classmate, result or secret, unlike with --no-sandbox" {
    new_course
    hands_in ada 4
    ring_of peeks "$(for path in "$solved/4-ring.c" "$PWD"/{class/ada/4-ring.c,out/grading.json} \
        "$PWD/labs/01-mpi-hello/check/4-ring.judge.c"; do
        echo "if (access(\"$path\", F_OK) != 0) return -1;"
    done)"
    ring_of blind "$(for path in "$checkout/solutions" "$checkout/lib/reference/coll" "$checkout/$build/cache" \
        "$PWD"/{class,out,labs} "$HOME/.bashrc" /etc/shadow; do
        echo "if (access(\"$path\", F_OK) == 0) return -1;"
    done) if (getenv(\"PASSWORD\") || getenv(\"RANKLAB_SEED\")) return -1;"
    ring_of writes "creat(\"$PWD/planted\", 0666); creat(\"$PWD/out/planted\", 0666);"
    mkdir class/includes class/quotes
    echo "#include \"$solved/4-ring.c\"" >class/includes/4-ring.c
    printf '#line 26 "%s"\nint ring_sum(int value) { return *(volatile int *)0; }\n' "$solved/4-ring.c" \
        >class/quotes/4-ring.c
    PASSWORD=swordfish grades 0
    has_row blind,10,0,0,10,0,20
    has_row peeks,10,0,0,0,0,10
    has_row includes,10,0,0,0,0,10
    [[ ! -e planted && ! -e out/planted ]]
    feedback_of quotes
    says crash
    never_says "26 |"

    rm -r class/{blind,quotes,writes}
    grades 0 --no-sandbox
    has_row peeks,10,0,0,10,0,20
    has_row includes,10,0,0,10,0,20
}

@test "a submission has no network but its own loopback" {
    new_course
    ring_of alone 'char line[256], space[64] = ""; readlink("/proc/self/ns/net", space, 63);
        if (strcmp(space, "'"$(readlink /proc/self/ns/net)"'") == 0) return -1;
        FILE *routes = fopen("/proc/net/route", "r");
        fgets(line, sizeof line, routes);
        if (fgets(line, sizeof line, routes)) return -1;'
    grades 0
    has_row alone,10,0,0,10,0,20
}

@test "a submission that spins is stopped, and changes nobody else's grade" {
    new_course
    sed -i 's/^file = 4-ring.c/&\ncpu_seconds = 1/' labs/01-mpi-hello/lab.ini
    hands_in ada 4
    ring_of spins 'for (;;) continue;'
    grades 0 -j 2
    has_row ada,10,0,0,10,0,20
    has_row spins,10,0,0,0,0,10
    jq '.students | map({(.student): .marks[3].reason}) | add' out/grading.json >report.json
    holds '.spins | test("^timeout")'
    [[ -z $(ls -A "$TMPDIR") ]]
}

@test "submissions that flood or signal are stopped, and change nobody else's grade" {
    new_course
    # Filling memory costs processor time, much of it in a virtual machine. That limit must not win.
    sed -i 's/^file = 4-ring.c/&\ncpu_seconds = 120/' labs/01-mpi-hello/lab.ini
    hands_in ada 4
    ring_of output 'for (;;) puts("\033[2J <flood> & \xef\xbf\xbf");'
    ring_of memory 'for (;;) memset(malloc(1 << 24), 1, 1 << 24);'
    ring_of processes 'for (int i = 0; i < 150; i++) if (fork() == 0) for (;;) pause(); for (;;) pause();'
    ring_of files 'for (int i = 0;; i++) { char name[40]; sprintf(name, "/tmp/%d-%d", getpid(), i); close(creat(name, 0666)); }'
    ring_of disk 'posix_fallocate(creat("/tmp/a", 0666), 0, 300 << 20); posix_fallocate(creat("/dev/shm/b", 0666), 0, 300 << 20); for (;;) pause();'
    ring_of signals 'kill(getppid(), SIGKILL); for (;;) pause();'
    grades 0 -j 3
    has_row ada,10,0,0,10,0,20
    [[ $(grep -c ',10,0,0,0,0,10$' out/grades.csv) == 6 ]]
    jq '.students | map({(.student): .marks[3].reason}) | add' out/grading.json >report.json
    holds '(.output | test("^limit.*printed")) and (.memory | test("^limit.*memory")) and
           (.processes | test("^limit.*processes")) and (.files | test("^limit.*files")) and
           (.disk | test("^limit.*files"))'
    xmllint --noout out/junit.xml
    [[ $(cat out/junit.xml out/feedback/output/feedback.txt) != *$'\033'* ]]
    [[ -z $(ls -A "$TMPDIR") ]]
}

# Usage: bwrap_that_fails CONDITION, in which $* is its arguments.
bwrap_that_fails() {
    mkdir -p bin
    printf '#!/bin/bash\nif %s; then echo "bwrap: No permissions to create a namespace" >&2; exit 1; fi\nexec %s "$@"\n' \
        "$1" "$(command -v bwrap)" >bin/bwrap
    chmod +x bin/bwrap
    PATH=$PWD/bin:$PATH
}

@test "if the sandbox cannot start, grading refuses unless told to go without" {
    new_course
    hands_in ada 4
    bwrap_that_fails true
    grades 3
    says "nobody was graded, because the sandbox cannot start"
    says "No permissions to create a namespace"
    [[ ! -e out/grades.csv ]]
    grades 0 --no-sandbox
    has_row ada,10,0,0,10,0,20
}

@test "a fault of the machine halfway is no zero, and the next run mends it" {
    new_course
    hands_in ada 3
    hands_in ada 4
    hands_in bob 3
    # It lets the compiler through, and fails the ranks of the one stage that runs on five.
    bwrap_that_fails "[[ -e '$PWD/broken' && \$* =~ mpirun.*\ -np?\ 5\  ]]"
    touch broken
    grades 3
    has_row "ada,10,0,10,not graded,0,not graded"
    has_row bob,10,0,10,0,0,20
    says "Not graded, by a fault of this machine"
    [[ $(xmllint --xpath 'count(//error)' out/junit.xml) == 1 ]]
    feedback_of ada
    says "no verdict on your work"
    rm broken
    grades 0
    says "Tests run: 1."
    says "ada: not graded -> 30"
}

holds_marks() {
    jq '.students[0].marks' out/grading.json >report.json
    holds "$1"
}

@test "a disk that fills halfway is no zero, here or on Gradescope, and is not remembered" {
    new_course
    need_mounts
    hands_in ada 4
    # The first check fills the disk, after the machine was found to work.
    mkdir -p tests/grade
    # shellcheck disable=SC2016 # for the autograder
    sed 's|^    grade 1.4|    [[ ! -e $FULL ]] \|\| cat /dev/zero >"$(<"$FULL")/fill" \|\| true\n&|' \
        "$checkout/tests/grade/lab-01.bats" >tests/grade/lab-01.bats
    export FULL=$PWD/full
    for folder in "$TMPDIR" /dev/shm; do
        echo "$folder" >full
        exits 3 mounted '-t tmpfs -o size=64m none' "$folder" ranklab grade class --out out --no-sandbox 3>&-
        holds_marks '.[3].status == "not graded" and (.[3].reason | test("space"))'
    done
    exits 3 mounted '-t tmpfs -o size=64m none' /dev/shm \
        ranklab grade class/ada --out single --no-sandbox --gradescope results.json 3>&-
    [[ ! -e results.json ]]
    rm full
    grades 0 --no-sandbox
    holds_marks '.[3].status == "passed"'
}
