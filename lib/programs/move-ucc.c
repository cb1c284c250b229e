#include "ucc-team.h"

int main(void)
{
    struct whole_team ucc = open_team();
    const bool is_root = rl_ucc_oob().oob_ep == 0;
    if (is_root)
        fill_payload();
    ucc_coll_args_t args = {
        .coll_type = UCC_COLL_TYPE_BCAST,
        .src.info = {payload, PAYLOAD_BYTES, UCC_DT_UINT8, UCC_MEMORY_TYPE_HOST}};
    ucc_coll_req_h request;
    REQUIRE(ucc_collective_init(&args, &request, ucc.team) == UCC_OK);
    run_collective(&ucc, request);
    ucc_collective_finalize(request);
    if (!is_root)
        verify_payload("by a broadcast");
    close_team(&ucc);
    return 0;
}
