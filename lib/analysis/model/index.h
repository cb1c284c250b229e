/* Finds the records of a stretch of time in a trace file, in memory that does not grow with it. */
#ifndef RL_MODEL_INDEX_H
#define RL_MODEL_INDEX_H

#include "model/strip.h"

/* A damaged clock must not overflow the sums that are made from it. This is two years. */
#define RL_LATEST_TIME (UINT64_C(1) << 56)

struct rl_clock {
    uint64_t origin;
    double rate;
};

/* Ranks' records are not in order of time, so each piece of the file notes its extremes. */
struct rl_piece {
    uint64_t offset;
    uint64_t end;
    uint64_t earliest;
    uint64_t latest;
};

struct rl_index {
    FILE *file;
    int processes;   /* a record that names any other is passed over */
    uint64_t offset; /* of the first record not yet read */
    uint64_t piece_bytes;
    GArray *pieces;                 /* struct rl_piece */
    GArray *checkpoints;            /* struct rl_span: from each to the last of its snapshots */
    struct rl_span open_checkpoint; /* `to` is 0 unless its snapshots are being read */
    struct rl_clock run_clock;
    struct rl_clock clocks[RL_MAX_RANKS];
};

/* Gets each record with its time into the run. False ends the visit. */
typedef bool rl_visitor(void *context, const union rl_any_record *record, uint64_t time);

/* Takes over `file`, whose header has been read. */
void rl_index_open(struct rl_index *index, FILE *file);
void rl_index_close(struct rl_index *index);

/* Reads and notes new records: RL_ERR_TRUNCATED once there are no more, RL_OK if told to stop. */
rl_status rl_index_extend(struct rl_index *index, rl_visitor *visit, void *context);

/* Visits, in the file's order, the records from `span.from` to `span.to`, both included. */
void rl_index_scan(const struct rl_index *index, struct rl_span span, rl_visitor *visit,
                   void *context);

/* How much of the file such a scan reads. */
uint64_t rl_index_bytes(const struct rl_index *index, struct rl_span span);

/* Visits about so many bytes of what has been noted, from `offset` on. Returns where it stopped. */
uint64_t rl_index_read_on(const struct rl_index *index, uint64_t offset, uint64_t bytes,
                          rl_visitor *visit, void *context);

enum rl_direction {
    RL_BACK = -1,
    RL_FORWARD = 1
};

/* Moves `time` to the nearest record on one side of it that `wanted` accepts, if there is one. */
bool rl_index_find(const struct rl_index *index, uint64_t *time, enum rl_direction direction,
                   rl_visitor *wanted, void *context);

/* The number of the last checkpoint that is complete by `time`, or -1. */
int rl_index_checkpoint_before(const struct rl_index *index, uint64_t time);

#endif
