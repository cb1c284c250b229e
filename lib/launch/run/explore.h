/* Runs a program again and again, with its wildcards matched in the orders of order/search.h. */
#ifndef RL_RUN_EXPLORE_H
#define RL_RUN_EXPLORE_H

#include "diagnose/outputs.h"
#include "order/search.h"
#include "run/pipeline.h"

enum {
    RL_DEFAULT_BOUND = 50,
    RL_MAX_BOUND = 10000
};

typedef struct rl_exploration {
    uint64_t bound; /* on orders, whether tried or unreachable */
    uint64_t tried;
    uint64_t unreachable; /* MPI allows them, but the ranks could not be brought to them */
    uint64_t left;        /* at least */
    GPtrArray *gaps;      /* the choices that it leaves to chance, as constant texts */

    /* Whole seeds, for --seed. */
    char *first_seed;
    char *failed_seed; /* of the run whose error has ended it, or NULL */
    char *differing_seed;
    bool may_not_repeat; /* `failed_seed` leaves some wildcard that had a message to chance */

    uint64_t differing; /* runs whose output was not the first's; the next two are of the first */
    int differing_rank;
    struct rl_output_difference difference;

    struct rl_explorer *explorer;
} rl_exploration;

/* Readies the first launch, whose observer must pass its records to rl_exploration_record. */
rl_exploration *rl_exploration_new(uint64_t bound, struct rl_launch *first,
                                   const rl_pipeline *pipeline);
void rl_exploration_free(rl_exploration *exploration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_exploration, rl_exploration_free)

void rl_exploration_record(void *exploration, const union rl_any_record *record);

/*
 * Once the pipeline has made the first run. It is left with the run that failed, if one did, and
 * else with the first and the warnings of all. `progress` is called ahead of each further run.
 */
bool rl_explore(rl_exploration *exploration, rl_pipeline *pipeline,
                void (*progress)(const rl_exploration *exploration), GError **error);

/* No fewer orders exist. */
static inline uint64_t rl_orders_known(const rl_exploration *exploration)
{
    /* An order that is left may be an unreachable one again. */
    return exploration->tried + MAX(exploration->left, MIN(exploration->unreachable, 1));
}

static inline bool rl_has_tried_all(const rl_exploration *exploration)
{
    return rl_orders_known(exploration) == exploration->tried && exploration->gaps->len == 0;
}

#endif
