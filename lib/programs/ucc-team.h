/* A UCC team of every rank, for the programs that `doctor` and `bench` run. */
#ifndef RL_PROGRAMS_UCC_TEAM_H
#define RL_PROGRAMS_UCC_TEAM_H

#include "payload.h"

#include <ranklab/ucc.h>

struct whole_team {
    rl_ucc base;
    ucc_team_h team;
};

static inline struct whole_team open_team(void)
{
    struct whole_team ucc;
    REQUIRE(rl_ucc_open(&ucc.base) == UCC_OK);
    const ucc_team_params_t wishes = {.mask = UCC_TEAM_PARAM_FIELD_OOB, .oob = rl_ucc_oob()};
    ucc_status_t status;
    REQUIRE(ucc_team_create_post(&ucc.base.context, 1, &wishes, &ucc.team) == UCC_OK);
    while ((status = ucc_team_create_test(ucc.team)) == UCC_INPROGRESS)
        ucc_context_progress(ucc.base.context);
    REQUIRE(status == UCC_OK);
    return ucc;
}

static inline void run_collective(const struct whole_team *ucc, ucc_coll_req_h request)
{
    REQUIRE(ucc_collective_post(request) == UCC_OK);
    while (ucc_collective_test(request) == UCC_INPROGRESS)
        ucc_context_progress(ucc->base.context);
    REQUIRE(ucc_collective_test(request) == UCC_OK);
}

static inline void close_team(struct whole_team *ucc)
{
    while (ucc_team_destroy(ucc->team) == UCC_INPROGRESS)
        ucc_context_progress(ucc->base.context);
    rl_ucc_close(&ucc->base);
}

#endif
