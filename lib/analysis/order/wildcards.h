/*
 * Which other senders a receive that names none could have matched. It is told of an order's events
 * and messages. A sender counts if its first fitting message that no earlier receive took was not
 * sent after the match. Any send may have been buffered, as in all of this folder.
 */
#ifndef RL_ORDER_WILDCARDS_H
#define RL_ORDER_WILDCARDS_H

#include "order/order.h"

enum {
    RL_MOST_WILDCARD_MESSAGES = 1000000 /* to ranks that have posted one; it keeps no more */
};

struct rl_wildcard_match {
    int process;
    uint32_t site;
    uint64_t number; /* among its process's wildcards in MPI, from 1; else 0 */
    int sender;
    struct rl_rank_set others;
};

typedef struct rl_wildcards rl_wildcards;

rl_wildcards *rl_wildcards_new(int processes);
void rl_wildcards_free(rl_wildcards *wildcards);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_wildcards, rl_wildcards_free)

/* From the observer's functions. A message's receive is a wildcard if this returns true. */
void rl_wildcards_event(rl_wildcards *wildcards, const union rl_any_record *record,
                        const struct rl_timestamp *now);
bool rl_wildcards_message(rl_wildcards *wildcards, const struct rl_message_end *send,
                          const struct rl_message_end *receive);

/*
 * Once, when the order has finished: a struct rl_wildcard_match for each of those, in their order.
 * It cannot be known sooner, since a rival may be sent as late as it likes.
 */
GArray *rl_wildcards_finish(rl_wildcards *wildcards, const rl_order *order);

/* It has reached its size, so later matches and rivals are missing. */
bool rl_wildcards_are_cut(const rl_wildcards *wildcards);

#endif
