/* Whether the time and the memory that lib/analysis/order takes grow in step with a run's events.
 */
#include "order/order.h"
#include "bench.h"
#include "compile/compile.h"
#include "support/paths.h"
#include "trace/file.h"

#include <time.h>

enum {
    RECORDS_IN_A_BATCH = 4096 /* about what one look of the collector's brings */
};

struct size {
    const char *name;
    int ranks;
    char *steps;
};

struct cost {
    double records;
    double nanoseconds;
    double bytes;
};

static double processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void count_race(void *races, const struct rl_race *race)
{
    (void)race;
    ++*(int *)races;
}

/* Reading the trace is in the time too. */
static bool follow(FILE *trace, int ranks, struct cost *cost, GError **error)
{
    int races = 0;
    g_autoptr(rl_order) order =
        rl_order_new(ranks, (struct rl_order_observer){.race = count_race, .context = &races});
    const double start = processor_time();
    union rl_any_record record = {0};
    uint64_t count = 0;
    rl_status status = rl_trace_read_header(trace);
    while (status == RL_OK && (status = rl_trace_read(trace, &record)) == RL_OK) {
        rl_order_add(order, &record);
        if (!rl_is_snapshot(&record.head) && ++count % RECORDS_IN_A_BATCH == 0)
            rl_order_advance(order);
    }
    rl_order_finish(order);
    *cost =
        (struct cost){(double)count, processor_time() - start, (double)rl_order_peak_bytes(order)};
    if (status != RL_END || record.checkpoint.omitted > 0 || races > 0 ||
        rl_order_limit_of(order) != RL_WITHIN_LIMITS)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "the run was not followed to a clean end");
    return true;
}

static bool measure(const struct bench *bench, char *program, struct size size, struct cost *cost,
                    GError **error)
{
    const struct rl_launch launch = {.command = (char *[]){program, size.steps, NULL},
                                     .ranks = size.ranks,
                                     .strict = true,
                                     .limits = {.seconds = 900, .memory = 16384 * RL_MEBIBYTE}};
    g_autoptr(rl_model) model = launch_for_model(bench, launch, error);
    g_autofree char *path = bench_trace_path(bench);
    FILE *trace = model != NULL ? fopen(path, "re") : NULL;
    if (trace == NULL)
        return model != NULL && rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot read %s", path);
    const bool is_followed = follow(trace, size.ranks, cost, error);
    fclose(trace);
    return is_followed;
}

static void add_rows(struct bench *bench, const char *name, struct cost cost, struct cost usual)
{
    g_autofree char *time = g_strconcat("time, ", name, NULL);
    g_autofree char *memory = g_strconcat("memory, ", name, NULL);
    g_autofree char *peer =
        g_strdup_printf("the usual run; %.0f records against %.0f", cost.records, usual.records);
    const double each = cost.nanoseconds / cost.records,
                 usual_each = usual.nanoseconds / usual.records;
    add_row(bench, (struct bench_row){time, peer, "ns", each, usual_each, usual_each / each});
    add_row(bench, (struct bench_row){memory, peer, "MiB", cost.bytes / RL_MEBIBYTE,
                                      usual.bytes / RL_MEBIBYTE,
                                      usual.bytes / usual.records / (cost.bytes / cost.records)});
}

/* Each ratio is of the cost of one record, so growth in step with them is 1. */
bool bench_order(struct bench *bench, GError **error)
{
    const struct size usual = {"", 8, (char[]){"500"}};
    const struct size larger[] = {{"10 times", 8, (char[]){"5000"}},
                                  {"256 ranks", 256, (char[]){"16"}}};
    g_autofree char *source = rl_checkout_path("tests/bench/programs/halo.c");
    g_autofree char *program = g_build_filename(bench->scratch->files, "halo", NULL);
    const struct rl_compile compile = {
        .product = RL_CHECKED_PROGRAM, .path = source, .output = program};
    struct cost base, cost;
    if (!rl_compile_own(compile, bench->scratch, error) ||
        !measure(bench, program, usual, &base, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(larger); i++) {
        if (!measure(bench, program, larger[i], &cost, error))
            return false;
        add_rows(bench, larger[i].name, cost, base);
    }
    return true;
}
