#include "payload.h"

#include <ranklab/ucc.h>

static ucc_team_h join_team(ucc_context_h context)
{
    const ucc_team_params_t wishes = {.mask = UCC_TEAM_PARAM_FIELD_OOB, .oob = rl_ucc_oob()};
    ucc_team_h team;
    ucc_status_t status;
    REQUIRE(ucc_team_create_post(&context, 1, &wishes, &team) == UCC_OK);
    while ((status = ucc_team_create_test(team)) == UCC_INPROGRESS)
        ucc_context_progress(context);
    REQUIRE(status == UCC_OK);
    return team;
}

static void broadcast_payload(ucc_context_h context, ucc_team_h team)
{
    ucc_coll_args_t args = {
        .coll_type = UCC_COLL_TYPE_BCAST,
        .src.info = {payload, PAYLOAD_BYTES, UCC_DT_UINT8, UCC_MEMORY_TYPE_HOST}};
    ucc_coll_req_h request;
    REQUIRE(ucc_collective_init(&args, &request, team) == UCC_OK);
    REQUIRE(ucc_collective_post(request) == UCC_OK);
    while (ucc_collective_test(request) == UCC_INPROGRESS)
        ucc_context_progress(context);
    REQUIRE(ucc_collective_test(request) == UCC_OK);
    ucc_collective_finalize(request);
}

int main(void)
{
    rl_ucc ucc;
    REQUIRE(rl_ucc_open(&ucc) == UCC_OK);
    ucc_team_h team = join_team(ucc.context);
    const bool is_root = rl_ucc_oob().oob_ep == 0;
    if (is_root)
        fill_payload();
    broadcast_payload(ucc.context, team);
    if (!is_root)
        verify_payload("by a broadcast");
    while (ucc_team_destroy(team) == UCC_INPROGRESS)
        ucc_context_progress(ucc.context);
    rl_ucc_close(&ucc);
    return 0;
}
