#include "model/strip.h"

#define EACH_SERIES(api, kind)              \
    for (int api = 0; api < RL_APIS; api++) \
        for (int kind = 0; kind < RL_OP_KINDS; kind++)

rl_strip *rl_strip_new(int ranks, uint64_t start, uint64_t step, int columns)
{
    rl_strip *strip = g_new(rl_strip, 1);
    *strip = (rl_strip){.start = start,
                        .step = MAX(step, 1),
                        .columns = columns,
                        .ranks = ranks,
                        .cells = g_new0(struct rl_cell, (size_t)ranks * columns)};
    return strip;
}

void rl_strip_free(rl_strip *strip)
{
    EACH_SERIES (api, kind)
        g_free(strip->traffic[api][kind]);
    g_free(strip->cells);
    g_free(strip);
}

static struct rl_cell *row_of(const rl_strip *strip, int rank)
{
    return strip->cells + (size_t)rank * strip->columns;
}

static uint64_t edge(const rl_strip *strip, int column)
{
    return strip->start + strip->step * (uint64_t)column;
}

static void add_times(struct rl_cell *sum, const struct rl_cell *part, float share)
{
    for (int activity = 0; activity < RL_ABSENT; activity++)
        sum->spent[activity] += part->spent[activity] * share;
    sum->in_flight += part->in_flight * share;
}

static void add_events(struct rl_cell *sum, const struct rl_cell *part)
{
    if (!sum->starts_transfer) {
        sum->starts_transfer = part->starts_transfer;
        sum->peer = part->peer;
        sum->kind = part->kind;
    }
    if (sum->mark == NULL)
        sum->mark = part->mark;
}

static void add_amount(struct rl_amount *sum, struct rl_amount part, double share)
{
    sum->count += part.count * share;
    sum->bytes += part.bytes * share;
}

static struct rl_amount *series_of(rl_strip *strip, int api, int kind)
{
    if (strip->traffic[api][kind] == NULL)
        strip->traffic[api][kind] = g_new0(struct rl_amount, strip->columns);
    return strip->traffic[api][kind];
}

static void stretch_to(rl_strip *strip, uint64_t time)
{
    while (strip->stretches && time >= edge(strip, strip->columns)) {
        g_autoptr(rl_strip) old = g_memdup2(strip, sizeof *strip);
        g_autofree rl_strip *wider =
            rl_strip_new(old->ranks, old->start, 2 * old->step, old->columns);
        rl_strip_resample(wider, old);
        *strip = *wider;
        strip->stretches = true;
    }
}

/* The columns from `first` up to `end` that a span touches. */
struct reach {
    int first;
    int end;
};

static struct reach reach_of(const rl_strip *strip, struct rl_span span)
{
    const uint64_t from = MAX(span.from, strip->start);
    const uint64_t to = MIN(span.to, edge(strip, strip->columns));
    if (from >= to)
        return (struct reach){0, 0};
    const int first = (int)((from - strip->start) / strip->step);
    const bool within_one = to <= edge(strip, first + 1);
    return (struct reach){first, within_one ? first + 1
                                            : (int)((to - 1 - strip->start) / strip->step) + 1};
}

static uint64_t overlap(const rl_strip *strip, int column, struct rl_span span)
{
    return MIN(span.to, edge(strip, column + 1)) - MAX(span.from, edge(strip, column));
}

void rl_strip_spend(rl_strip *strip, int rank, struct rl_span span, enum rl_activity activity,
                    bool in_flight)
{
    if (activity == RL_ABSENT || rank >= strip->ranks)
        return;
    stretch_to(strip, span.to);
    const struct reach reach = reach_of(strip, span);
    for (int column = reach.first; column < reach.end; column++) {
        struct rl_cell *cell = &row_of(strip, rank)[column];
        const float time = (float)overlap(strip, column, span);
        cell->spent[activity] += time;
        cell->in_flight += in_flight ? time : 0;
    }
}

void rl_strip_count(rl_strip *strip, const struct rl_total *total, struct rl_span span)
{
    if (total->api >= RL_APIS || total->kind >= RL_OP_KINDS)
        return;
    span.to = MAX(span.to, span.from + 1);
    stretch_to(strip, span.to);
    const struct reach reach = reach_of(strip, span);
    for (int column = reach.first; column < reach.end; column++)
        add_amount(&series_of(strip, total->api, total->kind)[column],
                   (struct rl_amount){(double)total->count, (double)total->bytes},
                   (double)overlap(strip, column, span) / (double)(span.to - span.from));
}

struct rl_cell *rl_strip_cell_at(rl_strip *strip, int rank, uint64_t time)
{
    stretch_to(strip, time);
    const struct reach reach = reach_of(strip, (struct rl_span){time, time + 1});
    return reach.first < reach.end && rank < strip->ranks ? &row_of(strip, rank)[reach.first]
                                                          : NULL;
}

static void resample_column(rl_strip *strip, int column, const rl_strip *source)
{
    const struct rl_span span = {edge(strip, column), edge(strip, column + 1)};
    const struct reach reach = reach_of(source, span);
    for (int from = reach.first; from < reach.end; from++) {
        const double share = (double)overlap(source, from, span) / (double)source->step;
        const bool begins_here = edge(source, from) >= span.from;
        for (int rank = 0; rank < strip->ranks; rank++) {
            add_times(&row_of(strip, rank)[column], &row_of(source, rank)[from], (float)share);
            if (begins_here)
                add_events(&row_of(strip, rank)[column], &row_of(source, rank)[from]);
        }
        EACH_SERIES (api, kind)
            if (source->traffic[api][kind] != NULL)
                add_amount(&series_of(strip, api, kind)[column], source->traffic[api][kind][from],
                           share);
    }
}

void rl_strip_resample(rl_strip *strip, const rl_strip *source)
{
    for (int column = 0; column < strip->columns; column++)
        resample_column(strip, column, source);
}

struct rl_cell rl_strip_sum(const rl_strip *strip, int first_rank, int count, int column)
{
    struct rl_cell sum = {0};
    for (int rank = first_rank; rank < MIN(first_rank + count, strip->ranks); rank++) {
        add_times(&sum, &row_of(strip, rank)[column], 1);
        add_events(&sum, &row_of(strip, rank)[column]);
    }
    return sum;
}

struct rl_amount rl_strip_traffic(const rl_strip *strip, struct rl_filter filter, int column)
{
    struct rl_amount sum = {0};
    EACH_SERIES (api, kind)
        if (strip->traffic[api][kind] != NULL && rl_filter_passes(filter, api, kind))
            add_amount(&sum, strip->traffic[api][kind][column], 1);
    return sum;
}

enum rl_activity rl_cell_activity(const struct rl_cell *cell)
{
    enum rl_activity most = RL_COMPUTING;
    for (enum rl_activity activity = RL_WAITING; activity < RL_ABSENT; activity++)
        if (cell->spent[activity] > cell->spent[most])
            most = activity;
    return cell->spent[most] > 0 ? most : RL_ABSENT;
}

double rl_cell_time(const struct rl_cell *cell)
{
    double time = 0;
    for (int activity = 0; activity < RL_ABSENT; activity++)
        time += cell->spent[activity];
    return time;
}
