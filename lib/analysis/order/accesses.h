/*
 * Accesses to memory that is open to others. A load or a store is one event. A put, a get or an
 * atomic lasts from its call until some moment that nobody sees, and all that is known of that
 * is its *witnesses*: the events at which some actor learns that it is over.
 */
#ifndef RL_ORDER_ACCESSES_H
#define RL_ORDER_ACCESSES_H

#include "order/state.h"

/* One origin's accesses to one target, on one window, worker or endpoint. */
struct rl_path {
    int target;
    uint64_t latest;   /* the id of its latest access */
    bool is_listed;    /* among those of its id that a flush has yet to cover */
    GQueue open;       /* reads, and others that may complete alone */
    GArray *witnesses; /* struct rl_path_witness */
    /* Writes whose reading will not be seen: those that may be flags, and the rest. */
    GQueue flags;
    GQueue writes;
    bool is_unseen; /* it has had some */
};

/* The accesses on a path up to an id. */
struct rl_landing {
    struct rl_path *path;
    uint64_t through;
};

/* From one MPI_Win_lock to its unlock. */
struct rl_lock {
    uint64_t window;
    int target; /* or RL_PEER_ANY */
    bool is_exclusive;
    struct rl_timestamp released; /* of RL_NO_ACTOR until then */
};

struct rl_access {
    struct rl_remote_access record; /* a load or a store has only target, flags and publication */
    unsigned references;
    int process;
    uint32_t site;
    bool is_poll;
    uint64_t releases; /* its actor's, by then */
    struct rl_timestamp start;
    struct rl_path *path; /* NULL for a load or a store */
    GList link;           /* in `open`, if its data is set */
    GPtrArray *locks;     /* that its process held; may be NULL */
    struct rl_point *witnesses;
    uint32_t witness_count;
    struct rl_access *replaced; /* its origin's publication before, which may yet be read */
    uint64_t overwrites;        /* the id of its origin's write there that nobody had used; or 0 */
    size_t range_count;
    struct rl_range ranges[];
};

/* What one process has read of one target. */
struct rl_view {
    GPtrArray *reads; /* that are complete, and have yet to learn what they saw */
    uint32_t seen[];  /* publications, by origin */
};

/* A poll has seen `flag`, and never the setting before it: laps.c. */
struct rl_lap {
    struct rl_access *flag; /* NULL if there is none */
    uint64_t missed;        /* that setting's id */
    uint32_t poll;          /* its site */
    /* The first use since then of bytes that were written again between the two; or NULL. */
    struct rl_access *use;
    struct rl_access *write;
    struct rl_range range;
    bool is_old; /* from an earlier batch */
    bool has_polled_again;
};

struct rl_memory {
    /* As an owner. */
    GTree *stretches; /* stretches.h */
    GArray *regions;  /* struct rl_range */
    bool is_unwatched;
    GPtrArray *unseen; /* paths to it with `is_unseen` */
    struct rl_lap lap;
    /* As an origin. */
    GHashTable *paths;          /* from an id to its paths: completions.c */
    GHashTable *alone;          /* accesses, by id */
    GPtrArray *locks;           /* may be NULL; it is replaced, and never changed */
    uint32_t *published;        /* by target */
    struct rl_view **views;     /* by target; each may be NULL */
    struct rl_rank_set readers; /* that wait for one of its publications */
    bool has_polled_unseen;     /* a flag whose setting went unseen may have ordered it */
};

struct rl_memories {
    rl_order *order;
    GHashTable *reported;
    struct rl_memory of[]; /* by process */
};

static inline struct rl_memory *rl_memory_of(const struct rl_step *step, int process)
{
    return &step->order->memories->of[process];
}

static inline bool rl_writes(const struct rl_access *access)
{
    return access->record.flags & RL_ACCESS_WRITES;
}

static inline bool rl_reads(const struct rl_access *access)
{
    return !rl_writes(access) || (access->record.flags & RL_ACCESS_FETCHES);
}

/* accesses.c. The first two accept NULL. */
struct rl_access *rl_access_keep(struct rl_access *access);
void rl_access_release(rl_order *order, struct rl_access *access);
struct rl_memories *rl_memories_new(rl_order *order);
void rl_memories_free(struct rl_memories *memories);
void rl_take_remote_access(const struct rl_step *step);
void rl_take_local_accesses(const struct rl_step *step);
void rl_order_accesses(const struct rl_step *step);

/* completions.c */
GHashTable *rl_paths_new(void);
void rl_paths_free(rl_order *order, GHashTable *paths);
void rl_put_on_path(const struct rl_step *step, struct rl_access *access);
void rl_complete(const struct rl_step *step);
void rl_witness(const struct rl_step *step, struct rl_access *access);
void rl_witness_landing(const struct rl_step *step, struct rl_landing landing);
bool rl_is_over_by(const struct rl_access *access, const struct rl_timestamp *event);

/* Whether `earlier` must have taken effect before `later` does. */
bool rl_access_precedes(const struct rl_access *earlier, const struct rl_access *later);

/* locks.c */
void rl_take_lock_step(const struct rl_step *step);

/* The lock of `a`'s that keeps it and `b` from happening at once, or NULL. */
const struct rl_lock *rl_excluding_lock(const struct rl_access *a, const struct rl_access *b);

/* flags.c */
void rl_count_publication(const struct rl_step *step, int target, uint32_t publication);
struct rl_view *rl_view_of(const struct rl_step *step, int target);
enum rl_progress rl_take_seen(const struct rl_step *step);
void rl_learn_from(const struct rl_step *step, const struct rl_access *read, struct rl_range range);
void rl_expect_unseen_read(const struct rl_step *step, struct rl_access *write);

/* The process has heard from another, and may now read what it takes to have landed. */
void rl_note_told(const struct rl_step *step);

/* laps.c. The last comes after each batch of loads and stores. */
void rl_end_lap(rl_order *order, struct rl_lap *lap);
void rl_note_poll(const struct rl_step *step, const struct rl_access *poll, struct rl_access *flag);
void rl_note_use(const struct rl_step *step, struct rl_access *use, struct rl_access *write,
                 struct rl_range range);
void rl_follow_lap(const struct rl_step *step);

/* races.c */
void rl_report_unordered(const struct rl_step *step, const struct rl_access *write,
                         const struct rl_access *use, struct rl_range range);
bool rl_may_overlap_in_time(const struct rl_access *a, const struct rl_access *b);
void rl_check_access(const struct rl_step *step, struct rl_access *access, struct rl_range range);
void rl_report_race(const struct rl_step *step, struct rl_race race);
struct rl_race_end rl_end_of(const struct rl_access *access);

#endif
