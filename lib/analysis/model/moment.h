/*
 * Every rank's state at one time of a run. History moves it on, and a snapshot sets it right, so
 * it can begin at any checkpoint and recovers from dropped events. Times count from the run's
 * start.
 */
#ifndef RL_MODEL_MOMENT_H
#define RL_MODEL_MOMENT_H

#include "base/clock.h"
#include "model/strip.h"

/* It takes two of the collector's samples to see that a rank polls. */
#define RL_UNSAMPLED (45 * RL_MILLISECOND)

/* What one call site has sent to one peer. */
struct rl_flow {
    struct rl_total total;
    uint64_t latest; /* when it last grew; 0 if that is not known */
};

/* A snapshot comes in the file ahead of some history that it includes, so it has to wait. */
struct rl_held_snapshot {
    bool due;
    uint64_t time;
    struct rl_state_record record;
    GArray *pending;  /* struct rl_op */
    GArray *totals;   /* struct rl_total */
    GArray *channels; /* struct rl_channel */
};

struct rl_lane {
    bool started;
    bool polling;
    bool exited;
    uint32_t call;      /* the site of the outermost call that it is in, or 0 */
    uint32_t last_site; /* of its latest call, poll or mark */
    const char *mark;   /* the driver's step that it is in, or NULL */
    uint64_t changed;   /* when it last went into or out of a call */
    GArray *pending;    /* struct rl_op */
    GArray *flows;      /* struct rl_flow */
    GArray *channels;   /* struct rl_channel */

    uint64_t accounted;     /* the strip has its time up to here */
    uint64_t snapshot_time; /* of the latest that it has taken in */
    uint64_t threads_in_calls;
    uint64_t last_id;
    uint64_t omitted;
    struct rl_state state;
    GHashTable *flow_places;
    struct rl_held_snapshot held;
};

struct rl_moment {
    struct rl_model *names; /* the run's sites and strings */
    uint64_t time;
    uint64_t omitted; /* records that a full trace has left out so far */
    bool is_undated;  /* the latest checkpoint is, so its snapshots are passed over */
    rl_strip *strip;  /* told of all that passes; may be NULL */
    struct rl_lane lanes[];
};

struct rl_moment *rl_moment_new(struct rl_model *names);
void rl_moment_free(struct rl_moment *moment);

/* Records must come in the file's order. */
void rl_moment_apply(struct rl_moment *moment, const union rl_any_record *record, uint64_t time);

/* Takes in the snapshots that are waiting, but for that of `unfinished`, which may be RL_ANY. */
void rl_moment_settle(struct rl_moment *moment, int unfinished);

/* Whether a rank's next record, at `time`, shows that it is polling now. */
bool rl_moment_was_polling(const struct rl_moment *moment, const struct rl_record *next,
                           uint64_t time);

enum rl_activity rl_lane_activity(const struct rl_lane *lane);
bool rl_lane_has_transfer(const struct rl_lane *lane);
int rl_lane_slots(const struct rl_lane *lane); /* in use, on a switch */

/* It is one of the operations that `rl_model_traffic` counts. */
bool rl_op_is_traffic(const struct rl_op *op);

/* The rest is shared by moment.c and lane.c. */
void rl_lane_open(struct rl_lane *lane);
void rl_lane_close(struct rl_lane *lane);
struct rl_flow *rl_lane_flow(struct rl_lane *lane, const struct rl_total *key);
void rl_lane_start(struct rl_lane *lane, const struct rl_op *op, uint64_t time);
void rl_lane_finish(struct rl_lane *lane, const struct rl_op *op);

#endif
