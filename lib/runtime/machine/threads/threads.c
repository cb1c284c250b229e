/* A program's threads, and the modelled cores that they take. */
#include "machine/core/libc_clocks.h"
#include "machine/threads/sync.h"
#include "probe/core/next.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <threads.h>
#include <unistd.h>

#define CREATION_TIME (15 * RL_SIM_MICROSECOND)

struct thread {
    pthread_t id;
    void *(*body)(void *);
    void *argument;
    struct rl_actor *actor;
    int place; /* among its rank's cores */
    bool has_ended;
    rl_time ended_at;
    struct thread *next;
};

static struct thread *threads; /* that have not been joined, the newest first */
static int thread_count = 1;
static int loads[RL_MAX_CORES] = {1};
static pthread_key_t end_key;

int rl_thread_count(void)
{
    return thread_count;
}

static int ranks_on_own_node(void)
{
    const int full = rl_ranks_per_node(rl_own_plan);
    const int rest = rl_own_plan->ranks - rl_node_of(rl_own_plan, rl_own_rank) * full;
    return rest > 0 && rest < full ? rest : full;
}

/* The cores that no rank of a node has are shared out among them all. */
int rl_own_core_count(void)
{
    return rl_own_plan->machine.cores / ranks_on_own_node();
}

static int core_at(int place)
{
    const int own = rl_own_plan->cores_per_rank, first = rl_first_core_of(rl_own_plan, rl_own_rank);
    if (place < own)
        return first + place;
    return ranks_on_own_node() * own + first / own * (rl_own_core_count() - own) + place - own;
}

/* It runs after the destructors of C++, whichever way the thread ends. */
static void end_thread(void *context)
{
    struct thread *thread = context;
    if (rl_modelled_self.actor == NULL) /* in a forked child */
        return;
    rl_change_library_depth(1);
    rl_sleep_until(0);
    thread->has_ended = true;
    thread->ended_at = rl_clock();
    loads[thread->place]--;
    thread_count--;
    rl_wake_address(thread, INT_MAX, rl_line_time());
    rl_wake_address(&thread_count, 1, 0);
    rl_actor_end();
}

static void *run_thread(void *context)
{
    struct thread *thread = context;
    pthread_setspecific(end_key, thread);
    rl_actor_begin(thread->actor);
    return thread->body(thread->argument);
}

int rl_start_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                    void *argument)
{
    static bool has_key;
    if (!has_key)
        has_key = pthread_key_create(&end_key, end_thread) == 0;
    rl_spend(CREATION_TIME);
    struct thread *thread = malloc(sizeof *thread);
    if (thread == NULL)
        return EAGAIN;
    int place = 0;
    for (int other = 1; other < rl_own_core_count(); other++)
        if (loads[other] < loads[place])
            place = other;
    *thread = (struct thread){.body = body,
                              .argument = argument,
                              .actor = rl_actor_new(core_at(place), rl_line_time()),
                              .place = place,
                              .next = threads};
    const int error = RL_NEXT(pthread_create)(&thread->id, attributes, run_thread, thread);
    if (error != 0)
        rl_cannot_model("Use fewer threads or fewer ranks.",
                        "this computer cannot start another thread: %s", strerror(error));
    *id = thread->id;
    threads = thread;
    loads[place]++;
    thread_count++;
    return 0;
}

static bool is_probe(const void *caller)
{
    Dl_info module;
    return dladdr(caller, &module) != 0 && strstr(module.dli_fname, "libranklab-probe") != NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved
int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument)
{
    const bool is_modelled = rl_is_modelled();
    RL_IN_LIBRARY();
    if (!is_modelled || is_probe(__builtin_return_address(0)))
        return RL_NEXT(pthread_create)(id, attributes, body, argument);
    return rl_start_thread(id, attributes, body, argument);
}

static int join(pthread_t id, void **result, rl_time deadline, int too_early)
{
    RL_IN_LIBRARY();
    rl_sleep_until(0);
    struct thread *thread = threads;
    while (thread != NULL && !pthread_equal(thread->id, id))
        thread = thread->next;
    if (thread != NULL && !thread->has_ended && !rl_await_address(thread, deadline))
        return too_early;
    if (thread != NULL) {
        rl_catch_up_with(thread->ended_at);
        struct thread **place = &threads;
        while (*place != thread)
            place = &(*place)->next;
        *place = thread->next;
        free(thread);
    }
    return RL_NEXT(pthread_join)(id, result);
}

int pthread_join(pthread_t id, void **result)
{
    return rl_is_modelled() ? join(id, result, RL_SIM_NEVER, 0) : RL_NEXT(pthread_join)(id, result);
}

int pthread_timedjoin_np(pthread_t id, void **result, const struct timespec *deadline)
{
    return rl_is_modelled() ? join(id, result, rl_deadline_of(deadline), ETIMEDOUT)
                            : RL_NEXT(pthread_timedjoin_np)(id, result, deadline);
}

int pthread_tryjoin_np(pthread_t id, void **result)
{
    return rl_is_modelled() ? join(id, result, rl_clock() + rl_line_time(), EBUSY)
                            : RL_NEXT(pthread_tryjoin_np)(id, result);
}

/* The first thread acts for its process, so it stays until the others have ended. */
void pthread_exit(void *result)
{
    if (rl_is_modelled() && gettid() == getpid()) {
        {
            RL_IN_LIBRARY();
            rl_sleep_until(0);
            while (thread_count - rl_openmp_thread_count() > 1)
                rl_await_address(&thread_count, RL_SIM_NEVER);
        }
        exit(EXIT_SUCCESS);
    }
    RL_NEXT(pthread_exit)(result);
    __builtin_unreachable();
}

int thrd_create(thrd_t *id, thrd_start_t body, void *argument)
{
    if (rl_is_modelled())
        rl_cannot_model("Use pthreads or OpenMP.",
                        "C11's threads cannot be used on a modelled machine");
    return RL_NEXT(thrd_create)(id, body, argument);
}

/* A program that asks how many cores it has must get the same answer on every computer. */
int get_nprocs(void)
{
    return rl_is_modelled() ? rl_own_core_count() : RL_NEXT(get_nprocs)();
}

long sysconf(int name)
{
    const bool is_of_cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return is_of_cores && rl_is_modelled() ? rl_own_core_count() : RL_NEXT(sysconf)(name);
}

int sched_getaffinity(pid_t pid, size_t bytes, cpu_set_t *cores)
{
    if (!rl_is_modelled())
        return RL_NEXT(sched_getaffinity)(pid, bytes, cores);
    CPU_ZERO_S(bytes, cores);
    for (int place = 0; place < rl_own_core_count(); place++)
        CPU_SET_S((size_t)core_at(place), bytes, cores);
    return 0;
}

int sched_getcpu(void)
{
    return rl_is_modelled() ? rl_modelled_self.core : RL_NEXT(sched_getcpu)();
}

/* A thread is on its modelled core already, and this computer may have no such core. */
int sched_setaffinity(pid_t pid, size_t bytes, const cpu_set_t *cores)
{
    return rl_is_modelled() ? 0 : RL_NEXT(sched_setaffinity)(pid, bytes, cores);
}

int pthread_setaffinity_np(pthread_t id, size_t bytes, const cpu_set_t *cores)
{
    return rl_is_modelled() ? 0 : RL_NEXT(pthread_setaffinity_np)(id, bytes, cores);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
