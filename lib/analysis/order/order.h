/*
 * What came before what. It takes each process's records in that process's own order, however they
 * are interleaved, and goes through them so that a cause always comes before its effect. No clock
 * decides anything, so the same records give the same order on any hosts and under any load.
 *
 * Messages are paired in any run. All else needs a strict run's records (trace/order_records.h).
 */
#ifndef RL_ORDER_ORDER_H
#define RL_ORDER_ORDER_H

#include "order/timestamps.h"
#include "trace/record.h"

#include <glib.h>

enum {
    RL_ORDER_MEBIBYTES = 512,       /* past this it looks for no more races */
    RL_ORDER_WAITING_MEBIBYTES = 64 /* of records whose causes have not come */
};

struct rl_message_end {
    int process;
    struct rl_op op;           /* a receive's is what it asked for */
    uint64_t time;             /* of a send's START, or a receive's FINISH */
    struct rl_timestamp start; /* of its START; of RL_NO_ACTOR if that was never seen */
    uint16_t thread;           /* of the record that `time` is from */
    bool is_guess;             /* this receive may really have taken another send's message */
};

/* One of two accesses to the same bytes. */
struct rl_race_end {
    int process;
    uint32_t site;
    uint32_t flags; /* enum rl_access_flag */
    bool is_remote;
};

enum rl_race_kind {
    RL_UNORDERED,
    RL_INCOMPLETE,   /* the first starts before the second, but may end after it */
    RL_UNLIKE_TYPES, /* two atomics */
    RL_UNLIKE_OPERATIONS,
    RL_TOLD_TOO_SOON, /* the second is a call after which the owner may read, and its loads are not
                         seen */
};

struct rl_race {
    enum rl_race_kind kind;
    enum rl_api api;
    struct rl_race_end first, second;
    int owner;
    struct rl_range bytes; /* from the start of the window or the region */
    bool is_certain;       /* no load or store that went unseen could have made it harmless */
};

/* Each function may be NULL. What it is given lasts only for the call. */
struct rl_order_observer {
    /* Any record of a process but its snapshots, with all that comes before it. */
    void (*event)(void *context, const union rl_any_record *record, const struct rl_timestamp *now);
    /* Just before the event of the receive's FINISH. Of a probe too, which leaves it in place. */
    void (*message)(void *context, const struct rl_message_end *send,
                    const struct rl_message_end *receive);
    /* Once for each pair of sites and each kind. */
    void (*race)(void *context, const struct rl_race *race);
    /* The `time` to give a send, at the turn of its START, in place of that record's own. */
    uint64_t (*time_of)(void *context, const struct rl_record *start);
    void *context;
};

typedef struct rl_order rl_order;

rl_order *rl_order_new(int processes, struct rl_order_observer observer);
void rl_order_free(rl_order *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_order, rl_order_free)

/* Takes any record. The observer hears of it during a later call. */
void rl_order_add(rl_order *order, const union rl_any_record *record);

/* Goes through all that it can. */
void rl_order_advance(rl_order *order);

/* Goes through the rest too. Where a cause has never come, all that went before counts as one. */
void rl_order_finish(rl_order *order);

/* The same for the records that were waiting already when this was last called. */
void rl_order_expire(rl_order *order);

enum rl_order_limit {
    RL_WITHIN_LIMITS,
    RL_OUT_OF_ROOM,
    RL_ORDER_UNSEEN, /* ranks have been ordered by something that the records do not show */
};

/* Why it has stopped looking for races, if it has. */
enum rl_order_limit rl_order_limit_of(const rl_order *order);

/* It has run out of room even for messages. */
bool rl_order_has_stopped_pairing(const rl_order *order);

/* Within its limits and with no guess, so that what it leaves unordered really is. */
bool rl_order_is_exact(const rl_order *order);

/* Whether a receive that is still in progress, and could take this send, was posted before it. */
bool rl_order_is_awaited(const rl_order *order, const struct rl_message_end *send);

/* The most memory that it has held. */
size_t rl_order_peak_bytes(const rl_order *order);

bool rl_accepts(const struct rl_op *receive, int from, uint64_t channel, uint64_t tag);

#endif
