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
    //> begin
    const ucc_team_params_t params = {.mask = UCC_TEAM_PARAM_FIELD_OOB, .oob = oob};
    check(ucc_team_create_post(&context, 1, &params, &team.handle));
    ucc_status_t status;
    while ((status = ucc_team_create_test(team.handle)) == UCC_INPROGRESS)
        ucc_context_progress(context);
    check(status);
    //| /* Your code goes here. */
    //> end
    return team;
}

//> begin
static ucc_coll_buffer_info_t doubles(double *buffer, int count)
{
    return (ucc_coll_buffer_info_t){buffer, count, UCC_DT_FLOAT64, UCC_MEMORY_TYPE_HOST};
}

/* Every collective has the same life, whatever its arguments say. */
static void run(struct team team, ucc_coll_args_t *args)
{
    ucc_coll_req_h request;
    check(ucc_collective_init(args, &request, team.handle));
    check(ucc_collective_post(request));
    while (ucc_collective_test(request) == UCC_INPROGRESS)
        ucc_context_progress(team.context);
    check(ucc_collective_test(request));
    check(ucc_collective_finalize(request));
}
//| /* A helper that takes one collective from its arguments to its end could go here. */
//> end

/* Copies the root's `data` to every rank's. */
void team_broadcast(struct team team, double *data, int count, int root)
{
    //> begin
    run(team, &(ucc_coll_args_t){.coll_type = UCC_COLL_TYPE_BCAST,
                                 .src.info = doubles(data, count),
                                 .root = root});
    //| /* Your code goes here. */
    //> end
}

/* Gives the root the largest of all ranks' `own`, by position. Elsewhere `largest` is NULL. */
void team_largest(struct team team, double *own, double *largest, int count, int root)
{
    //> begin
    run(team, &(ucc_coll_args_t){.coll_type = UCC_COLL_TYPE_REDUCE,
                                 .src.info = doubles(own, count),
                                 .dst.info = doubles(largest, count),
                                 .op = UCC_OP_MAX,
                                 .root = root});
    //| /* Your code goes here. */
    //> end
}

/* Gives every rank, for each position, the sum of all ranks' `own`. */
void team_sum(struct team team, double *own, double *sum, int count)
{
    //> begin
    run(team, &(ucc_coll_args_t){.coll_type = UCC_COLL_TYPE_ALLREDUCE,
                                 .src.info = doubles(own, count),
                                 .dst.info = doubles(sum, count),
                                 .op = UCC_OP_SUM});
    //| /* Your code goes here. */
    //> end
}
