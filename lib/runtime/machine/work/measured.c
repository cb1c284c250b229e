/* A program that ranklab did not build is charged the processor time that it takes here. */
#include "machine/work/counted.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* Reading this clock takes a good part of a microsecond, so less than this tells nothing. */
#define LEAST_PROGRESS (2 * RL_SIM_MICROSECOND)

#define TURN_SIGNAL (SIGRTMAX - 3)
#define TURN_NANOSECONDS 2000000

static __thread struct {
    rl_time resumed_at;
    rl_time done;
    int timer;
    bool has_timer;
} own;

static uintptr_t code_start, code_end; /* the program's own */

static rl_time processor_time(void)
{
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
    return (rl_time)now.tv_sec * RL_SIM_SECOND + (rl_time)now.tv_nsec * RL_SIM_NANOSECOND;
}

static uintptr_t place_of(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#else
    (void)context;
    return 0;
#endif
}

/* So that a spin on a flag ends. Code of the program's own holds none of libc's locks. */
static void take_turn(int number, siginfo_t *details, void *context)
{
    const int saved_errno = errno;
    (void)number, (void)details;
    if (rl_is_modelled() && place_of(context) >= code_start && place_of(context) < code_end)
        rl_take_turn();
    errno = saved_errno;
}

/* The first image is the program. */
static int find_code(struct dl_phdr_info *image, size_t size, void *context)
{
    (void)size, (void)context;
    for (int i = 0; i < image->dlpi_phnum; i++)
        if (image->dlpi_phdr[i].p_type == PT_LOAD && (image->dlpi_phdr[i].p_flags & PF_X) != 0) {
            code_start = image->dlpi_addr + image->dlpi_phdr[i].p_vaddr;
            code_end = code_start + image->dlpi_phdr[i].p_memsz;
        }
    return 1;
}

/* By system calls, since an older libc keeps its timers in a library of their own. */
static void start_timer(void)
{
    if (code_end == 0) {
        dl_iterate_phdr(find_code, NULL);
        sigaction(
            TURN_SIGNAL,
            &(struct sigaction){.sa_sigaction = take_turn, .sa_flags = SA_SIGINFO | SA_RESTART},
            NULL);
    }
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TURN_SIGNAL};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    const struct itimerspec period = {{0, TURN_NANOSECONDS}, {0, TURN_NANOSECONDS}};
    own.has_timer = syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &own.timer) == 0;
    if (own.has_timer)
        syscall(SYS_timer_settime, own.timer, 0, &period, NULL);
}

static void begin(void)
{
    start_timer();
    own.resumed_at = processor_time();
}

static void end(void)
{
    if (own.has_timer)
        syscall(SYS_timer_delete, own.timer);
    own.has_timer = false;
}

static void pause_measuring(void)
{
    own.done += processor_time() - own.resumed_at;
}

static void resume_measuring(void)
{
    own.resumed_at = processor_time();
}

static struct rl_work take(void)
{
    const rl_time time = own.done;
    own.done = 0;
    return (struct rl_work){.time = time, .is_progress = time > LEAST_PROGRESS};
}

const struct rl_work_source rl_measured_work = {begin, end, pause_measuring, resume_measuring,
                                                take};
