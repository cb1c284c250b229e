/* A stretch of a run cut into equal columns: how each rank spent each, and what was sent in it. */
#ifndef RL_MODEL_STRIP_H
#define RL_MODEL_STRIP_H

#include "model/model.h"

enum rl_activity {
    RL_COMPUTING, /* in the program's own code */
    RL_WAITING,   /* inside a call */
    RL_POLLING,
    RL_UNRECORDED, /* its history was dropped, or the trace was full */
    RL_ABSENT,     /* not started, or exited */
};

enum {
    RL_APIS = RL_API_UCC + 1,
    RL_OP_KINDS = RL_OP_COPY + 1,
    RL_ANY = -1, /* in a filter */
};

/* Times are in nanoseconds. */
struct rl_cell {
    float spent[RL_ABSENT];
    float in_flight;
    int16_t peer; /* of the first transfer that starts here */
    uint8_t kind; /* likewise; an enum rl_op_kind */
    bool starts_transfer;
    const char *mark; /* the first step of a stage's driver here, or NULL */
};

struct rl_amount {
    double count;
    double bytes;
};

struct rl_filter {
    int api;  /* an enum rl_api, or RL_ANY */
    int kind; /* an enum rl_op_kind, or RL_ANY */
};

typedef struct rl_strip {
    uint64_t start;
    uint64_t step;
    int columns;
    int ranks;      /* 0 for a strip of traffic alone */
    bool stretches; /* to take in a later time it doubles its step, so its size never grows */
    struct rl_cell *cells;
    struct rl_amount *traffic[RL_APIS][RL_OP_KINDS]; /* by column; NULL while there is none */
} rl_strip;

rl_strip *rl_strip_new(int ranks, uint64_t start, uint64_t step, int columns);
void rl_strip_free(rl_strip *strip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_strip, rl_strip_free)

struct rl_span {
    uint64_t from;
    uint64_t to;
};

void rl_strip_spend(rl_strip *strip, int rank, struct rl_span span, enum rl_activity activity,
                    bool in_flight);

/* Spreads traffic evenly over a span, which may be an instant. */
void rl_strip_count(rl_strip *strip, const struct rl_total *total, struct rl_span span);

/* NULL if the time is outside the strip. */
struct rl_cell *rl_strip_cell_at(rl_strip *strip, int rank, uint64_t time);

/* Adds the part of `source` that lies in `strip`. */
void rl_strip_resample(rl_strip *strip, const rl_strip *source);

/* One column, summed over `count` ranks. */
struct rl_cell rl_strip_sum(const rl_strip *strip, int first_rank, int count, int column);
struct rl_amount rl_strip_traffic(const rl_strip *strip, struct rl_filter filter, int column);

/* What most of the cell's time went on. */
enum rl_activity rl_cell_activity(const struct rl_cell *cell);
double rl_cell_time(const struct rl_cell *cell);

/* A filter chooses among what passes between ranks, so files are left out. */
static inline bool rl_filter_passes(struct rl_filter filter, int api, int kind)
{
    return !rl_is_file_access(kind) && (filter.api == RL_ANY || filter.api == api) &&
           (filter.kind == RL_ANY || filter.kind == kind);
}

#endif
