/* Parallel regions and their barriers. Threads are kept from one region to the next, on their
 * cores. */
#include "machine/threads/openmp.h"

#define FORK_TIME (RL_SIM_MICROSECOND / 2)

struct worker {
    struct rl_omp_team *team; /* NULL while it has no region */
    int number;
};

static __thread struct rl_omp_member *current, outermost;
static __thread struct rl_omp_team solitude;
static __thread struct worker *pool[RL_MAX_CORES];
static int worker_count;

int rl_openmp_thread_count(void)
{
    return worker_count;
}

void *rl_omp_memory(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (memory == NULL)
        rl_cannot_model(NULL, "this computer has no memory left for OpenMP");
    return memory;
}

struct rl_omp_member *rl_omp_self(void)
{
    if (current == NULL) {
        solitude.size = 1;
        outermost = (struct rl_omp_member){.team = &solitude, .task = &outermost.implicit};
        current = &outermost;
    }
    return current;
}

/* Threads may come in any order of their times, since nothing is decided before the last. */
void rl_omp_barrier(void)
{
    struct rl_omp_team *team = current->team;
    if (team->size == 1)
        return;
    const unsigned passed = team->barriers;
    rl_spend(0);
    team->arrived++;
    while (team->barriers == passed) {
        if (rl_omp_run_any_task() || team->barriers != passed)
            continue;
        if (team->latest_arrival < rl_clock())
            team->latest_arrival = rl_clock();
        if (team->arrived < team->size || team->task_count > 0) {
            rl_await_address(team, RL_SIM_NEVER);
            continue;
        }
        team->arrived = 0;
        team->barriers++;
        team->latest_arrival += rl_barrier_time(team->size);
        team->opened_at = team->latest_arrival;
        rl_wake_address(team, INT_MAX, team->opened_at - rl_clock());
    }
    rl_catch_up_with(team->opened_at);
}

static void take_part(struct rl_omp_team *team, int number, int depth)
{
    struct rl_omp_member *outer = current;
    struct rl_omp_member member = {
        .team = team, .number = number, .wanted_threads = team->wanted_threads};
    member.task = &member.implicit;
    current = &member;
    if (team->combined != NULL)
        rl_omp_enter_loop(team->combined);
    {
        RL_AT_DEPTH(depth);
        team->body(team->data);
    }
    rl_omp_barrier();
    current = outer;
    if (--team->leavers == 0)
        free(team);
}

static void *work(void *context)
{
    struct worker *worker = context;
    RL_IN_LIBRARY();
    for (;;) {
        while (worker->team == NULL)
            rl_await_address(worker, RL_SIM_NEVER);
        struct rl_omp_team *team = worker->team;
        worker->team = NULL;
        rl_catch_up_with(team->began_at);
        take_part(team, worker->number, 0);
    }
    return NULL;
}

static int default_threads(void)
{
    const char *text = getenv("OMP_NUM_THREADS");
    const long count = text != NULL ? strtol(text, NULL, 10) : 1;
    return count < 1 ? 1 : count > RL_MAX_CORES ? RL_MAX_CORES : (int)count;
}

int omp_get_max_threads(void)
{
    const int wanted = rl_omp_self()->wanted_threads;
    return wanted > 0 ? wanted : default_threads();
}

int omp_get_active_level(void)
{
    int level = 0;
    for (const struct rl_omp_member *member = rl_omp_self(); member != NULL;
         member = member->team->encountering)
        level += member->team->size > 1;
    return level;
}

static void call_workers(struct rl_omp_team *team)
{
    for (int number = 1; number < team->size; number++) {
        if (pool[number] != NULL)
            continue;
        pool[number] = rl_omp_memory(sizeof *pool[number]);
        pool[number]->number = number;
        pthread_t id;
        rl_start_thread(&id, NULL, work, pool[number]);
        worker_count++;
    }
    rl_spend(FORK_TIME);
    const rl_time delay = rl_barrier_time(team->size) / 2;
    team->began_at = rl_clock() + delay;
    for (int number = 1; number < team->size; number++) {
        pool[number]->team = team;
        rl_wake_address(pool[number], 1, delay);
    }
}

void rl_omp_run_region(rl_region_body *body, void *data, unsigned threads,
                       const struct rl_omp_loop *combined)
{
    const bool may_fork = rl_is_modelled() && omp_get_active_level() == 0;
    OPENMP_CALL();
    const int wanted = threads > 0 ? (int)threads : omp_get_max_threads();
    const int size = !may_fork ? 1 : wanted < RL_MAX_CORES ? wanted : RL_MAX_CORES;
    struct rl_omp_team *team = rl_omp_memory(sizeof *team);
    *team = (struct rl_omp_team){.size = size,
                                 .body = body,
                                 .data = data,
                                 .combined = combined,
                                 .encountering = self,
                                 .wanted_threads = self->wanted_threads,
                                 .leavers = size};
    if (size > 1)
        call_workers(team);
    take_part(team, 0, outer_depth);
}

void GOMP_parallel(rl_region_body *body, void *data, unsigned threads, unsigned flags)
{
    (void)flags;
    rl_omp_run_region(body, data, threads, NULL);
}

void GOMP_barrier(void)
{
    OPENMP_CALL();
    rl_omp_barrier();
}

/* Cancellation is off, as it is by default. */
bool GOMP_barrier_cancel(void)
{
    GOMP_barrier();
    return false;
}

int omp_get_thread_num(void)
{
    return rl_omp_self()->number;
}

int omp_get_num_threads(void)
{
    return rl_omp_self()->team->size;
}

void omp_set_num_threads(int count)
{
    rl_omp_self()->wanted_threads = count > 0 ? count : 1;
}

int omp_in_parallel(void)
{
    return omp_get_active_level() > 0;
}

int omp_get_level(void)
{
    int level = 0;
    for (const struct rl_omp_team *team = rl_omp_self()->team; team->encountering != NULL;
         team = team->encountering->team)
        level++;
    return level;
}

static const struct rl_omp_member *ancestor_at(int level)
{
    const struct rl_omp_member *member = rl_omp_self();
    if (level < 0 || level > omp_get_level())
        return NULL;
    for (int steps = omp_get_level() - level; steps > 0; steps--)
        member = member->team->encountering;
    return member;
}

int omp_get_ancestor_thread_num(int level)
{
    const struct rl_omp_member *member = ancestor_at(level);
    return member != NULL ? member->number : -1;
}

int omp_get_team_size(int level)
{
    const struct rl_omp_member *member = ancestor_at(level);
    return member != NULL ? member->team->size : -1;
}

int omp_get_num_procs(void)
{
    return rl_own_plan != NULL ? rl_own_core_count() : 1;
}
