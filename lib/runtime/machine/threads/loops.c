/* Sharing out loops, sections and singles. The thread that is free first in modelled time is
 * served. */
#include "machine/threads/openmp.h"

#include <string.h>

struct rl_omp_share {
    struct rl_omp_loop loop;
    unsigned construct;
    int members; /* that have yet to leave */
    uint64_t dealt;
    uint64_t ordered; /* the first iteration whose ordered part may be still to come */
    struct rl_omp_share *next;
};

static struct {
    enum rl_omp_schedule schedule;
    int chunk;
} at_run_time;

void omp_get_schedule(enum rl_omp_schedule *schedule, int *chunk)
{
    static const char *const names[] = {[RL_OMP_STATIC] = "static",
                                        [RL_OMP_DYNAMIC] = "dynamic",
                                        [RL_OMP_GUIDED] = "guided",
                                        [RL_OMP_AUTO] = "auto"};
    *schedule = at_run_time.schedule;
    *chunk = at_run_time.chunk;
    if (*schedule != RL_OMP_RUNTIME)
        return;
    const char *text = getenv("OMP_SCHEDULE"), *comma = text != NULL ? strchr(text, ',') : NULL;
    *schedule = RL_OMP_DYNAMIC; /* as in gcc's own runtime */
    for (enum rl_omp_schedule kind = RL_OMP_STATIC; text != NULL && kind <= RL_OMP_AUTO; kind++)
        if (strcasestr(text, names[kind]) != NULL)
            *schedule = kind;
    *chunk = comma != NULL ? (int)strtol(comma + 1, NULL, 10) : 0;
}

void omp_set_schedule(unsigned schedule, int chunk)
{
    at_run_time.schedule = schedule & INT_MAX; /* but for `monotonic` */
    at_run_time.chunk = chunk;
}

void rl_omp_enter_loop(const struct rl_omp_loop *loop)
{
    struct rl_omp_member *self = rl_omp_self();
    struct rl_omp_share **place = &self->team->shares;
    self->constructs++;
    while (*place != NULL && (*place)->construct != self->constructs)
        place = &(*place)->next;
    if (*place == NULL) {
        *place = rl_omp_memory(sizeof **place);
        **place = (struct rl_omp_share){*loop, self->constructs, .members = self->team->size};
        if (loop->schedule == RL_OMP_RUNTIME) {
            int chunk;
            omp_get_schedule(&(*place)->loop.schedule, &chunk);
            (*place)->loop.chunk = chunk > 0 ? (uint64_t)chunk : 0;
        }
    }
    self->share = *place;
    self->chunks = self->begin = self->end = 0;
}

static void await_order(const struct rl_omp_member *self)
{
    if (self->team->size == 1)
        return;
    rl_sleep_until(0);
    while (self->share->ordered != self->begin)
        rl_await_address(self->share, RL_SIM_NEVER);
}

static void pass_order_on(struct rl_omp_member *self)
{
    if (!self->share->loop.is_ordered || self->begin == self->end || self->team->size == 1)
        return;
    await_order(self);
    self->share->ordered = self->begin = self->end;
    rl_wake_address(self->share, INT_MAX, rl_line_time());
}

static bool take_chunk(struct rl_omp_member *self)
{
    struct rl_omp_share *share = self->share;
    const struct rl_omp_loop *loop = &share->loop;
    const uint64_t threads = (uint64_t)self->team->size, number = (uint64_t)self->number;
    uint64_t size = loop->chunk > 0 ? loop->chunk : 1;
    pass_order_on(self);
    if (loop->schedule == RL_OMP_DYNAMIC || loop->schedule == RL_OMP_GUIDED) {
        if (threads > 1)
            rl_use_line(share);
        const uint64_t fair = (loop->count - share->dealt + threads - 1) / threads;
        if (loop->schedule == RL_OMP_GUIDED && fair > size)
            size = fair;
        self->begin = share->dealt;
    } else if (loop->chunk > 0) {
        self->begin = (self->chunks * threads + number) * size;
    } else {
        const uint64_t extra = loop->count % threads;
        size = self->chunks == 0 ? loop->count / threads + (number < extra) : 0;
        self->begin = number * (loop->count / threads) + (number < extra ? number : extra);
    }
    self->chunks++;
    if (self->begin > loop->count)
        self->begin = loop->count;
    self->end = size < loop->count - self->begin ? self->begin + size : loop->count;
    share->dealt = self->end;
    return self->begin < self->end;
}

static bool next_chunk(void *begin, void *end)
{
    OPENMP_CALL();
    if (!take_chunk(self))
        return false;
    const struct rl_omp_loop *loop = &self->share->loop;
    memcpy(begin, &(uint64_t){loop->first + self->begin * loop->step}, sizeof(uint64_t));
    memcpy(end, &(uint64_t){loop->first + self->end * loop->step}, sizeof(uint64_t));
    return true;
}

static bool start_loop(struct rl_omp_loop loop, void *begin, void *end)
{
    OPENMP_CALL();
    rl_omp_enter_loop(&loop);
    return next_chunk(begin, end);
}

void GOMP_loop_end_nowait(void)
{
    OPENMP_CALL();
    pass_order_on(self);
    struct rl_omp_share *share = self->share, **place = &self->team->shares;
    if (--share->members > 0)
        return;
    while (*place != share)
        place = &(*place)->next;
    *place = share->next;
    free(share);
}

void GOMP_loop_end(void)
{
    OPENMP_CALL();
    GOMP_loop_end_nowait();
    rl_omp_barrier();
}

bool GOMP_loop_end_cancel(void)
{
    GOMP_loop_end();
    return false;
}

static struct rl_omp_loop loop_of(struct rl_omp_loop range, enum rl_omp_schedule schedule,
                                  uint64_t chunk, bool is_ordered)
{
    range.schedule = schedule;
    range.chunk = chunk;
    range.is_ordered = is_ordered;
    return range;
}

typedef unsigned long long wide;

/* A schedule that is chosen at run time has no chunk among its parameters. */
#define CHUNK(type) type chunk,
#define NO_CHUNK(type)

#define LOOP(name, schedule, is_ordered, CHUNK_PARAMETER, size)                                \
    bool GOMP_loop_##name##_start(long first, long last, long step,                            \
                                  CHUNK_PARAMETER(long) long *begin, long *end)                \
    {                                                                                          \
        return start_loop(loop_of(rl_omp_signed_range(first, last, step), schedule,            \
                                  (uint64_t)(size), is_ordered),                               \
                          begin, end);                                                         \
    }                                                                                          \
    bool GOMP_loop_ull_##name##_start(bool is_upward, wide first, wide last, wide step,        \
                                      CHUNK_PARAMETER(wide) wide *begin, wide *end)            \
    {                                                                                          \
        return start_loop(                                                                     \
            loop_of(rl_omp_range(is_upward, first, last, step), schedule, size, is_ordered),   \
            begin, end);                                                                       \
    }                                                                                          \
    bool GOMP_loop_##name##_next(void *begin, void *end) __attribute__((alias("next_chunk"))); \
    bool GOMP_loop_ull_##name##_next(void *begin, void *end) __attribute__((alias("next_chunk")));

#define COMBINED_LOOP(name, schedule, CHUNK_PARAMETER, size)                                       \
    LOOP(name, schedule, false, CHUNK_PARAMETER, size)                                             \
    void GOMP_parallel_loop_##name(rl_region_body *body, void *data, unsigned threads, long first, \
                                   long last, long step, CHUNK_PARAMETER(long) unsigned flags)     \
    {                                                                                              \
        (void)flags;                                                                               \
        const struct rl_omp_loop loop =                                                            \
            loop_of(rl_omp_signed_range(first, last, step), schedule, (uint64_t)(size), false);    \
        rl_omp_run_region(body, data, threads, &loop);                                             \
    }

COMBINED_LOOP(static, RL_OMP_STATIC, CHUNK, chunk)
COMBINED_LOOP(dynamic, RL_OMP_DYNAMIC, CHUNK, chunk)
COMBINED_LOOP(guided, RL_OMP_GUIDED, CHUNK, chunk)
COMBINED_LOOP(runtime, RL_OMP_RUNTIME, NO_CHUNK, 0)
COMBINED_LOOP(nonmonotonic_dynamic, RL_OMP_DYNAMIC, CHUNK, chunk)
COMBINED_LOOP(nonmonotonic_guided, RL_OMP_GUIDED, CHUNK, chunk)
COMBINED_LOOP(nonmonotonic_runtime, RL_OMP_RUNTIME, NO_CHUNK, 0)
COMBINED_LOOP(maybe_nonmonotonic_runtime, RL_OMP_RUNTIME, NO_CHUNK, 0)
LOOP(ordered_static, RL_OMP_STATIC, true, CHUNK, chunk)
LOOP(ordered_dynamic, RL_OMP_DYNAMIC, true, CHUNK, chunk)
LOOP(ordered_guided, RL_OMP_GUIDED, true, CHUNK, chunk)
LOOP(ordered_runtime, RL_OMP_RUNTIME, true, NO_CHUNK, 0)

void GOMP_ordered_start(void)
{
    OPENMP_CALL();
    await_order(self);
}

/* A chunk of one has no further ordered part, so the next need not wait for the rest of it. */
void GOMP_ordered_end(void)
{
    OPENMP_CALL();
    if (self->end == self->begin + 1)
        pass_order_on(self);
}

static struct rl_omp_loop loop_of_sections(unsigned count)
{
    return (struct rl_omp_loop){.first = 1, .step = 1, .count = count, .schedule = RL_OMP_DYNAMIC};
}

unsigned GOMP_sections_next(void)
{
    uint64_t section, next;
    return next_chunk(&section, &next) ? (unsigned)section : 0;
}

unsigned GOMP_sections_start(unsigned count)
{
    uint64_t section, next;
    return start_loop(loop_of_sections(count), &section, &next) ? (unsigned)section : 0;
}

void GOMP_parallel_sections(rl_region_body *body, void *data, unsigned threads, unsigned count,
                            unsigned flags)
{
    (void)flags;
    const struct rl_omp_loop loop = loop_of_sections(count);
    rl_omp_run_region(body, data, threads, &loop);
}

void GOMP_sections_end(void) __attribute__((alias("GOMP_loop_end")));
void GOMP_sections_end_nowait(void) __attribute__((alias("GOMP_loop_end_nowait")));
bool GOMP_sections_end_cancel(void) __attribute__((alias("GOMP_loop_end_cancel")));

bool GOMP_single_start(void)
{
    OPENMP_CALL();
    if (self->team->size > 1)
        rl_use_line(&self->team->singles);
    if (self->singles++ != self->team->singles)
        return false;
    self->team->singles++;
    return true;
}

void *GOMP_single_copy_start(void)
{
    OPENMP_CALL();
    if (GOMP_single_start())
        return NULL;
    rl_omp_barrier();
    return self->team->copied;
}

void GOMP_single_copy_end(void *data)
{
    OPENMP_CALL();
    self->team->copied = data;
    rl_omp_barrier();
}
