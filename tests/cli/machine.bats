#!/usr/bin/env bats
# A fault of the machine is status 3 with its cause, never a verdict, and is not remembered.
# shellcheck disable=SC2154

load helpers

is_unchecked() {
    reported 0 list
    holds '.stages[3] | .status == "todo" and .reason == "not checked yet"'
}

@test "with a small TMPDIR or /dev/shm a right answer passes or has no verdict" {
    need_mounts
    solve 1.4
    export PMIX_MCA_gds= # with its default store, mpirun fills 6 MiB as it starts
    for options in size=4k size=6m nr_inodes=12; do
        exits 3 mounted "-t tmpfs -o $options none" "$TMPDIR" ranklab check 1.4
        says "$TMPDIR ran out of space"
    done
    exits 3 mounted '-t tmpfs -o size=1m none' /dev/shm ranklab lab 1.4
    says "/dev/shm ran out of space"
    exits 3 mounted '-t tmpfs -o size=1m none' /dev/shm ranklab run "$checkout/lib/programs/hello.c"
    is_unchecked
    exits 0 ranklab check 1.4
}

@test "space that runs out during a run is seen, though it comes back" {
    need_mounts
    # shellcheck disable=SC2016 # for the ranks' shell
    exits 3 mounted '-t tmpfs -o size=64m none' /dev/shm ranklab run -n 1 sh -c \
        'cat /dev/zero >"$RANKLAB_SHARED_DIR/all"; sleep 0.5; rm "$RANKLAB_SHARED_DIR/all"; exit 1'
    says "/dev/shm ran out of space"
}

@test "a container's /dev/shm still gives a wrong answer its verdict" {
    need_mounts
    solve 1.4
    sed -i 's/return sum/return 0/' "$ring"
    exits 1 mounted '-t tmpfs -o size=64m none' /dev/shm ranklab check 1.4
    says wrong-result
}

@test "a failure does not stand where a right program fails too" {
    solve 1.4
    OMPI_MCA_pml=none-such exits 3 ranklab check 1.4
    says "a right one fails on this machine too"
    exits 3 bash -c 'ulimit -v 4000000 && exec ranklab check 1.4'
    says "a right one fails on this machine too"
    is_unchecked
    cp -R "$checkout"/labs/06-* labs/
    UCX_MAX_RNDV_RAILS=junk exits 3 ranklab check 6.4 --solution
    says "a right one fails on this machine too"
}

@test "a program that keeps MPI from starting is itself at fault" {
    printf '#include <mpi.h>\n#include <stdlib.h>\nint main(void) {\n%s\nMPI_Init(0, 0);\n}\n' \
        'setenv("OMPI_MCA_pml", "none-such", 1);' >start.c
    reported 1 run -n 2 start.c
    holds '.findings[0] | .kind == "crash" or .kind == "exit-status"'
}

@test "a read-only workspace gets its verdict, and hears that it was not saved" {
    need_mounts
    solve 1.4
    ln -s "$PWD" "$sandbox/course"
    for command in "check 1.4" "lab 1.4"; do
        # shellcheck disable=SC2086 # the words of a command
        exits 3 mounted "--bind -o ro $sandbox/course" "$PWD" env -C "$PWD" ranklab $command
        says "✓ 1.4 ring"
        says "could not be saved"
        says "Read-only file system"
    done
    is_unchecked
}

@test "so does a new workspace that is read-only before its first make" {
    need_mounts
    printf '[course]\nformat = 1\nlabs = 1\n' >course.ini
    unset RANKLAB_WORKSPACE
    export XDG_CONFIG_HOME=$sandbox/config
    exits 0 ranklab init ../new --from .
    cp solutions/01-*/4-ring.c ../new/labs/01-*/
    rm -rf ../new/build
    exits 2 mounted "--bind -o ro $sandbox/new" "$sandbox/new" make -C "$sandbox/new" lab-1 STAGE=4
    says "✓ 1.4 ring"
    says "could not be saved"
    says "Error 3"
}

@test "ranks that wait for a slow one do not use up the stage's processor time" {
    sed -i 's/^kind = bug/&\ncpu_seconds = 1/' labs/01-*/lab.ini
    sed -i '/^\[stage 4/,/^\[/s/^ranks = .*/ranks = 2/; /^\[stage 4/,/^\[/s/^sizes = .*/sizes = 1/' labs/01-*/lab.ini
    solve 1.4
    sed -i '1i #include <unistd.h>' "$ring"
    sed -i 's/int token = value;/if (rank == 1) sleep(3); &/' "$ring"
    exits 0 ranklab check 1.4
}

@test "the time that ranks take to start is not counted against the clock" {
    # mpirun starts each rank through this.
    printf '#!/bin/sh\nsleep 3\nexec "$@"\n' >slow-start
    chmod +x slow-start
    ln -s "$PWD/slow-start" "$sandbox/slow-start"
    [[ $(ompi_info --version) == *" v4."* ]] || skip "Open MPI 5 has no fork agent"
    OMPI_MCA_orte_fork_agent=$sandbox/slow-start reported 0 run -n 2 --timeout 2 "$checkout/lib/programs/hello.c"
}
