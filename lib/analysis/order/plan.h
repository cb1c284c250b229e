/* A sender for some of each process's wildcards. Its text is that of trace/choices.h. */
#ifndef RL_ORDER_PLAN_H
#define RL_ORDER_PLAN_H

#include "trace/choices.h"

#include <glib.h>
#include <stdint.h>

typedef struct rl_plan rl_plan;

/* `text` may be NULL. */
rl_plan *rl_plan_new(int processes, const char *text);
void rl_plan_free(rl_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_plan, rl_plan_free)

/* Numbers start at 1. A sender may be RL_FREE_CHOICE. */
int rl_plan_sender(const rl_plan *plan, int process, uint64_t number);
void rl_plan_choose(rl_plan *plan, int process, uint64_t number, int sender);

/* How many senders it names. */
guint rl_plan_size(const rl_plan *plan);

char *rl_plan_text(const rl_plan *plan);

#endif
