/*
 * The search through the orders in which a program's wildcards can match. Each run shows other
 * senders for some of them. For each such pair there is a plan: that sender there, and the run's
 * own wherever that match can make no difference. A plan that some run has fulfilled is passed
 * over, so no order is run twice, and when no plan is left all have been run.
 */
#ifndef RL_ORDER_SEARCH_H
#define RL_ORDER_SEARCH_H

#include "order/order.h"

enum {
    RL_MOST_CHOICES = 10000 /* in one run, so that its seed fits on a command line */
};

typedef struct rl_search rl_search;

rl_search *rl_search_new(int processes);
void rl_search_free(rl_search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_search, rl_search_free)

/* A run's records come between these two. `plan` is as in trace/choices.h, and may be NULL. */
void rl_search_begin_run(rl_search *search, const char *plan);
void rl_search_add(rl_search *search, const union rl_any_record *record);

/* Gives the choices that repeat it, which may be empty. It is not yet counted as tried. */
char *rl_search_end_run(rl_search *search);

/* Whether that run made every match that its plan asked for. */
bool rl_search_followed_plan(const rl_search *search);

/* Counts that run as tried, and goes on from it. */
void rl_search_keep_run(rl_search *search);

/* The next plan, from the newest run that has one left. NULL if there is none. */
char *rl_search_next(rl_search *search);

/* No fewer orders than this are still to be tried. */
uint64_t rl_search_left(const rl_search *search);

/* Some run has had more matches than it follows. */
bool rl_search_is_cut(const rl_search *search);

#endif
