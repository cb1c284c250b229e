/* A program that ranklab did not build is charged the processor time that it takes here. */
#include "machine/work/work.h"

#include "machine/core/turns.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Reading this clock takes a good part of a microsecond, so less than this tells nothing. */
#define LEAST_PROGRESS (2 * RL_SIM_MICROSECOND)

static __thread struct {
    rl_time resumed_at;
    rl_time done;
} own;

static rl_time processor_time(void)
{
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
    return (rl_time)now.tv_sec * RL_SIM_SECOND + (rl_time)now.tv_nsec * RL_SIM_NANOSECOND;
}

bool rl_work_is_counted(void)
{
    return false;
}

void rl_work_begin(void)
{
    own.resumed_at = processor_time();
}

void rl_work_end(void)
{
}

void rl_work_pause(void)
{
    own.done += processor_time() - own.resumed_at;
}

void rl_work_resume(void)
{
    own.resumed_at = processor_time();
}

struct rl_work rl_take_work(void)
{
    const struct rl_work work = {.time = own.done, .is_progress = own.done > LEAST_PROGRESS};
    own.done = 0;
    return work;
}

void rl_open_memory(const void *address, size_t bytes)
{
    (void)address, (void)bytes;
}

void rl_close_memory(const void *address)
{
    (void)address;
}

void rl_work_note_threads(int count)
{
    (void)count;
}
