/* What the files of this folder share. */
#ifndef RL_ORDER_STATE_H
#define RL_ORDER_STATE_H

#include "order/order.h"

struct rl_actor {
    struct rl_timestamp now;
    int process;
    uint64_t releases; /* sends and collectives that it has started */
    /* For its next message. */
    uint64_t content;
    GArray *announcements; /* struct rl_landing; may be NULL */
    struct rl_access *latest;
};

struct rl_order_site {
    uint32_t flags; /* enum rl_site_flag, with its callers' loops */
    enum rl_api api;
};

/* One process's records, and how far they have been gone through. */
struct rl_history {
    GQueue waiting;
    guint overdue; /* how many of those were waiting at the last rl_order_expire */
    bool is_runnable;
    bool may_be_mistaken; /* it waits for a cause that need not be one */
    GArray *sites;        /* struct rl_order_site */
    GByteArray *list;     /* the items so far of one that takes several records */
    GPtrArray *threads;   /* their actors, once they are told apart; else NULL */
    GHashTable *released; /* by one of those: from its object to a struct rl_timestamp */
};

struct rl_order {
    int processes;
    struct rl_order_observer observer;
    struct rl_history *histories;
    GPtrArray *actors; /* the first are the processes */
    GQueue runnable;
    size_t waiting_bytes;
    size_t bytes; /* all else */
    size_t peak_bytes;
    enum rl_order_limit limit;
    struct rl_messages *messages;
    struct rl_collectives *collectives;
    struct rl_memories *memories; /* NULL once it looks for no more races */
};

/* One record's turn. */
struct rl_step {
    rl_order *order;
    int process;
    struct rl_actor *actor;
    const union rl_any_record *record;
    const void *items; /* of its whole list */
    size_t item_count;
    bool is_forced; /* it must not wait */
};

enum rl_progress {
    RL_DONE,
    RL_WAITS,    /* for a cause, whose file will wake the process */
    RL_MAY_WAIT, /* the same, but the library may have gone on without it */
};

void rl_wake(rl_order *order, int process);
void rl_stop_looking(rl_order *order, enum rl_order_limit why);

static inline void *rl_order_alloc(rl_order *order, size_t bytes)
{
    order->bytes += bytes;
    return g_malloc0(bytes);
}

static inline void rl_order_release(rl_order *order, void *memory, size_t bytes)
{
    order->bytes -= bytes;
    g_free(memory);
}

static inline void rl_acquire(const struct rl_step *step, const struct rl_timestamp *cause)
{
    rl_timestamp_join(&step->actor->now, cause, &step->order->bytes);
}

/* actors.c */
struct rl_actor *rl_actor_new(rl_order *order, int process);
void rl_actor_free(void *actor);
struct rl_actor *rl_actor_of(rl_order *order, const union rl_any_record *record);
void rl_synchronise_threads(const struct rl_step *step);
void rl_acquire_all(const struct rl_step *step);

/* sites.c */
void rl_learn_site(struct rl_history *history, const union rl_any_record *record);
struct rl_order_site rl_site_in(const rl_order *order, int process, uint32_t site);
bool rl_is_poll(struct rl_order_site site, uint32_t access_flags);

/* collectives.c */
struct rl_collectives *rl_collectives_new(rl_order *order);
void rl_collectives_free(struct rl_collectives *collectives);
void rl_open_group(const struct rl_step *step);
void rl_start_collective(const struct rl_step *step);
enum rl_progress rl_finish_collective(const struct rl_step *step);

#endif
