/*
 * A rank that is in a blocking call may only be waiting for a core. But in strict mode Open MPI
 * yields each time that it finds nothing to do, so the ranks are at rest once all have done that a
 * few times over, with no call made in between.
 */
#include "probe/mpi/rest.h"

#include "base/clock.h"
#include "probe/core/directory.h"
#include "probe/core/next.h"
#include "probe/mpi/probe.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    /* For the whole run. Each makes a pool's workers wait for the slowest. */
    MOST_RESTS = 16,
    /* Each lets a message that is on its way take one more step of MPI's protocol. */
    QUIET_SWEEPS = 6,
    /* The first may come after a look that began before the sweep did. */
    YIELDS_IN_A_SWEEP = 2
};

/*
 * No count tells a rank that computes from one that spins on memory until this one acts. This is
 * their time on a core, which load does not add to.
 */
#define MOST_AWAITED_WORK RL_SECOND

static uint64_t awaited_work;

int sched_yield(void)
{
    if (rl_recording() && rl_strict())
        atomic_fetch_add_explicit(&rl_own_block->yields, 1, memory_order_relaxed);
    return RL_NEXT(sched_yield)();
}

/* What is known of another rank, within one wait. */
struct other {
    const volatile struct rl_block *block;
    uint64_t last_id;
    uint64_t yields; /* as the sweep began */
    long first_sleep;
    bool is_left_out; /* it waits for something that is not MPI */
};

static const char *read_about(pid_t pid, const char *name, char *text, size_t room)
{
    snprintf(text, room, "/proc/%d/%s", pid, name);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file >= 0 ? read(file, text, room - 1) : 0;
    if (file >= 0)
        close(file);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

/* One sleep ends by itself. A second may be a loop's, and input may never come. */
static bool waits_outside_mpi(struct other *other)
{
    static const char sleeps[] = "\nvoluntary_ctxt_switches:";
    char status[4096], channel[64];
    const pid_t pid = other->block->pid;
    const char *count = strstr(read_about(pid, "status", status, sizeof status), sleeps);
    if (count == NULL)
        return true;
    if (strstr(status, "State:\tS") == NULL)
        return false;
    const long sleep = strtol(count + strlen(sleeps), NULL, 10);
    if (strstr(read_about(pid, "wchan", channel, sizeof channel), "nanosleep") == NULL)
        /* Unless it has only just woken. */
        return strstr(read_about(pid, "status", status, sizeof status), "State:\tS") != NULL &&
               other->block->tables.threads[0].site == 0;
    if (other->first_sleep == 0)
        other->first_sleep = sleep;
    return sleep > other->first_sleep + 1; /* it may have been seen just before that was counted */
}

static uint64_t work_of(const struct other *other)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(other->block->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (uint64_t)used.tv_sec * RL_SECOND + (uint64_t)used.tv_nsec;
}

static bool is_idle(const struct other *other)
{
    const volatile struct rl_block *block = other->block;
    return other->is_left_out || block->exited ||
           block->yields - other->yields >= YIELDS_IN_A_SWEEP;
}

static void keep_moving(MPI_Comm comm)
{
    int found;
    PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, MPI_STATUS_IGNORE);
    sched_yield(); /* a probe that finds a message does not */
}

static void await_idle(struct other *other, MPI_Comm comm)
{
    uint64_t before = work_of(other);
    while (!is_idle(other) && awaited_work < MOST_AWAITED_WORK) {
        keep_moving(comm);
        rl_sleep(50 * RL_MICROSECOND);
        const uint64_t after = work_of(other);
        awaited_work += after > before ? after - before : 0;
        before = after;
        other->is_left_out = !is_idle(other) && waits_outside_mpi(other);
    }
}

/* Whether they all stood still. Of ranks that wait here together, the lowest goes first. */
static bool sweep(struct other *others, int ranks, MPI_Comm comm)
{
    const int self = rl_own_block->setup.rank;
    bool is_quiet = true;
    for (int rank = 0; rank < ranks; rank++)
        others[rank].yields = others[rank].block->yields;
    keep_moving(comm);
    for (int rank = 0; rank < ranks; rank++)
        if (rank != self && !is_idle(&others[rank]))
            await_idle(&others[rank], comm);
    for (int rank = 0; rank < ranks; rank++) {
        struct other *other = &others[rank];
        const volatile struct rl_block *block = other->block;
        is_quiet &= rank >= self || !block->awaits_rest || block->exited;
        if (block->last_id == other->last_id)
            continue;
        is_quiet = false;
        *other = (struct other){block, .last_id = block->last_id};
    }
    return is_quiet;
}

static bool may_wait(const struct other *others, int ranks)
{
    uint32_t rests = 0;
    for (int rank = 0; rank < ranks; rank++)
        rests += others[rank].block->rests;
    return rests < MOST_RESTS && awaited_work < MOST_AWAITED_WORK;
}

void rl_await_rest(MPI_Comm comm)
{
    static bool is_done;
    const int ranks = rl_own_block->setup.world;
    if (is_done || rl_own_block->setup.spans_hosts)
        return;
    struct other others[RL_MAX_RANKS];
    for (int rank = 0; rank < ranks; rank++)
        others[rank] = (struct other){.block = rl_block_of(rank)};
    rl_own_block->awaits_rest = true;
    for (int quiet = 0; quiet < QUIET_SWEEPS && may_wait(others, ranks);)
        quiet = sweep(others, ranks, comm) ? quiet + 1 : 0;
    /* Once one rank has given up, all do. */
    rl_own_block->rests += awaited_work < MOST_AWAITED_WORK ? 1 : MOST_RESTS;
    rl_own_block->awaits_rest = false;
    is_done = !may_wait(others, ranks);
}
