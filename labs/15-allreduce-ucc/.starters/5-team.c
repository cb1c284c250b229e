/*
 * Stage 15.5: a UCC team. Make a team of all the ranks, then run three collectives on it.
 *
 * The rule: all data moves in UCC's own broadcast, reduce and allreduce, and each is finalized.
 */
#include "lab.h"

#include <ucc/api/ucc.h>

/* Returns once the team is ready for use. The caller destroys it. */
struct team join_team(ucc_context_h context, ucc_oob_coll_t oob)
{
    struct team team = {.context = context};
    /* Your code goes here. */
    return team;
}

/* A helper that takes one collective from its arguments to its end could go here. */

/* Copies the root's `data` to every rank's. */
void team_broadcast(struct team team, double *data, int count, int root)
{
    /* Your code goes here. */
}

/* Gives the root the largest of all ranks' `own`, by position. Elsewhere `largest` is NULL. */
void team_largest(struct team team, double *own, double *largest, int count, int root)
{
    /* Your code goes here. */
}

/* Gives every rank, for each position, the sum of all ranks' `own`. */
void team_sum(struct team team, double *own, double *sum, int count)
{
    /* Your code goes here. */
}
