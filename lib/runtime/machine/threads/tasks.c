/* A deferred task waits in its team's one queue, for whichever thread is idle first. */
#include "machine/threads/openmp.h"

#include <string.h>

enum {
    TASKS_FOR_A_THREAD = 64 /* past this gcc's runtime too runs a new task at once */
};

/* As gcc passes them. */
enum flag {
    FINAL = 1 << 1,
    DEPENDS = 1 << 3,
    UPWARD = 1 << 8,
    GRAIN_SIZE = 1 << 9,
    MAY_DEFER = 1 << 10,
    NO_GROUP = 1 << 11,
    REDUCES = 1 << 12,
    DETACHES = 1 << 13,
};

struct rl_omp_group {
    struct rl_omp_group *outer;
    int tasks;
};

struct dependence {
    const void *address;
    bool writes;
};

struct rl_omp_deferred {
    struct rl_omp_task task;
    struct rl_omp_group *group;
    rl_region_body *body;
    void *data;
    bool has_started;
    bool has_finished;
    struct rl_omp_deferred *next;
    size_t count;
    struct dependence dependences[];
};

/* What gcc gives for a task's private copies. */
struct closure {
    rl_region_body *body;
    void *data;
    void (*copy)(void *to, void *from);
    long bytes;
    long alignment;
};

/* The list has its counts first, in a short form or a long one, and then writers ahead of readers.
 */
static struct rl_omp_deferred *new_task(void **list, size_t room)
{
    const bool is_long = list != NULL && list[0] == NULL;
    const size_t count = list != NULL ? (uintptr_t)list[is_long] : 0;
    struct rl_omp_deferred *task =
        rl_omp_memory(sizeof *task + count * sizeof(struct dependence) + room);
    task->count = count;
    task->data = &task->dependences[count];
    task->task.parent = rl_omp_self()->task;
    for (size_t i = 0; i < count; i++) {
        const size_t writers =
            is_long ? (uintptr_t)list[2] + (uintptr_t)list[3] : (uintptr_t)list[1];
        void *item = list[(is_long ? 5 : 2) + i];
        task->dependences[i] = (struct dependence){item, i < writers};
        if (is_long && i >= writers + (uintptr_t)list[4]) /* a depobj: an address and its kind */
            task->dependences[i] = (struct dependence){*(void **)item, ((uintptr_t *)item)[1] != 1};
    }
    return task;
}

static bool conflict(const struct rl_omp_deferred *a, const struct rl_omp_deferred *b)
{
    for (size_t i = 0; a->task.parent == b->task.parent && i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            if (a->dependences[i].address == b->dependences[j].address &&
                (a->dependences[i].writes || b->dependences[j].writes))
                return true;
    return false;
}

static bool is_ready(const struct rl_omp_team *team, const struct rl_omp_deferred *task)
{
    for (const struct rl_omp_deferred *earlier = team->tasks;
         task->count > 0 && earlier != NULL && earlier != task; earlier = earlier->next)
        if (conflict(earlier, task))
            return false;
    return true;
}

/* A task's record lasts until its children's have gone, since they point to it. */
static void forget_if_idle(struct rl_omp_task *task)
{
    if (task->parent != NULL && task->children == 0 &&
        ((struct rl_omp_deferred *)task)->has_finished)
        free(task);
}

static void run(struct rl_omp_deferred *task, int depth)
{
    struct rl_omp_member *self = rl_omp_self();
    struct rl_omp_task *interrupted = self->task;
    task->has_started = true;
    self->task = &task->task;
    {
        RL_AT_DEPTH(depth);
        task->body(task->data);
    }
    self->task = interrupted;
}

static void finish(struct rl_omp_team *team, struct rl_omp_deferred *task)
{
    rl_use_line(&team->tasks);
    struct rl_omp_deferred **place = &team->tasks;
    while (*place != task)
        place = &(*place)->next;
    *place = task->next;
    team->task_count--;
    struct rl_omp_task *parent = task->task.parent;
    const bool ends_group = task->group != NULL && --task->group->tasks == 0;
    if (--parent->children == 0 || ends_group || task->count > 0 || task->task.children > 0)
        rl_wake_address(&team->tasks, INT_MAX, rl_line_time());
    if (task->count > 0 || team->task_count == 0)
        rl_wake_address(team, INT_MAX, rl_line_time());
    task->has_finished = true;
    forget_if_idle(&task->task);
    forget_if_idle(parent);
}

/* With a parent or a group, only a task that the caller is waiting for. */
static bool run_one(const struct rl_omp_task *parent, const struct rl_omp_group *group)
{
    struct rl_omp_team *team = rl_omp_self()->team;
    if (team->task_count == 0)
        return false;
    rl_sleep_until(0);
    for (struct rl_omp_deferred *task = team->tasks; task != NULL; task = task->next)
        if (!task->has_started &&
            (parent == NULL || task->task.parent == parent ||
             (group != NULL && task->group == group)) &&
            is_ready(team, task)) {
            run(task, 0);
            finish(team, task);
            return true;
        }
    return false;
}

bool rl_omp_run_any_task(void)
{
    return run_one(NULL, NULL);
}

/* Helps with the current task's children while `must_wait`, which a turn may have changed. */
#define HELP_WHILE(must_wait, group)                    \
    while (self->team->task_count > 0 && (must_wait))   \
        if (!run_one(self->task, group) && (must_wait)) \
    rl_await_address(&self->team->tasks, RL_SIM_NEVER)

static void start(struct closure closure, bool may_defer, unsigned flags, void **dependences,
                  const uint64_t *range, int depth)
{
    struct rl_omp_member *self = rl_omp_self();
    struct rl_omp_team *team = self->team;
    if (flags & (REDUCES | DETACHES))
        rl_cannot_model(
            "Without --machine it runs as usual.",
            "OpenMP's task reductions and detached tasks cannot be used on a modelled machine");
    const size_t alignment = (size_t)closure.alignment;
    struct rl_omp_deferred *task =
        new_task(flags & DEPENDS ? dependences : NULL, (size_t)closure.bytes + alignment);
    task->data = (char *)task->data + -(uintptr_t)task->data % alignment;
    task->body = closure.body;
    task->task.is_final = (flags & FINAL) || self->task->is_final;
    task->task.group = task->group = self->task->group;
    if (closure.copy != NULL) {
        RL_AT_DEPTH(depth);
        closure.copy(task->data, closure.data);
    } else if (closure.bytes > 0) {
        memcpy(task->data, closure.data, (size_t)closure.bytes);
    }
    if (range != NULL)
        memcpy(task->data, range, 2 * sizeof *range);
    if (!may_defer || self->task->is_final || team->size == 1 ||
        team->task_count >= TASKS_FOR_A_THREAD * team->size) {
        HELP_WHILE(!is_ready(team, task), NULL);
        run(task, depth);
        task->has_finished = true;
        forget_if_idle(&task->task);
        return;
    }
    rl_use_line(&team->tasks);
    struct rl_omp_deferred **place = &team->tasks;
    while (*place != NULL)
        place = &(*place)->next;
    *place = task;
    team->task_count++;
    self->task->children++;
    if (task->group != NULL)
        task->group->tasks++;
    rl_wake_address(team, INT_MAX, rl_line_time());
}

void GOMP_task(rl_region_body *body, void *data, void (*copy)(void *, void *), long bytes,
               long alignment, bool may_defer, unsigned flags, void **dependences)
{
    OPENMP_CALL();
    start((struct closure){body, data, copy, bytes, alignment}, may_defer, flags, dependences, NULL,
          outer_depth);
}

void GOMP_taskwait(void)
{
    OPENMP_CALL();
    HELP_WHILE(self->task->children > 0, NULL);
}

void GOMP_taskwait_depend(void **dependences)
{
    OPENMP_CALL();
    struct rl_omp_deferred *nothing = new_task(dependences, 0);
    HELP_WHILE(!is_ready(self->team, nothing), NULL);
    free(nothing);
}

void GOMP_taskyield(void)
{
    sched_yield();
}

void GOMP_taskgroup_start(void)
{
    OPENMP_CALL();
    struct rl_omp_group *group = rl_omp_memory(sizeof *group);
    group->outer = self->task->group;
    self->task->group = group;
}

void GOMP_taskgroup_end(void)
{
    OPENMP_CALL();
    struct rl_omp_group *group = self->task->group;
    HELP_WHILE(group->tasks > 0, group);
    self->task->group = group->outer;
    free(group);
}

static void start_loop(struct closure closure, unsigned flags, uint64_t tasks,
                       struct rl_omp_loop loop)
{
    OPENMP_CALL();
    if (flags & GRAIN_SIZE)
        tasks = loop.count > tasks ? loop.count / tasks : 1;
    else if (tasks == 0)
        tasks = (uint64_t)self->team->size;
    if (!(flags & NO_GROUP))
        GOMP_taskgroup_start();
    uint64_t range[2] = {0, loop.first};
    for (uint64_t i = 0; i < tasks && i < loop.count; i++) {
        range[0] = range[1];
        range[1] += (loop.count / tasks + (i < loop.count % tasks)) * loop.step;
        start(closure, flags & MAY_DEFER, flags, NULL, range, outer_depth);
    }
    if (!(flags & NO_GROUP))
        GOMP_taskgroup_end();
}

void GOMP_taskloop(rl_region_body *body, void *data, void (*copy)(void *, void *), long bytes,
                   long alignment, unsigned flags, unsigned long tasks, int priority, long first,
                   long last, long step)
{
    (void)priority;
    start_loop((struct closure){body, data, copy, bytes, alignment}, flags, tasks,
               rl_omp_signed_range(first, last, step));
}

void GOMP_taskloop_ull(rl_region_body *body, void *data, void (*copy)(void *, void *), long bytes,
                       long alignment, unsigned flags, unsigned long tasks, int priority,
                       uint64_t first, uint64_t last, uint64_t step)
{
    (void)priority;
    start_loop((struct closure){body, data, copy, bytes, alignment}, flags, tasks,
               rl_omp_range(flags & UPWARD, first, last, step));
}

int omp_in_final(void)
{
    return rl_omp_self()->task->is_final;
}
