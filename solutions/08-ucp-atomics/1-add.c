/*
 * Stage 8.1: the lost update. `tally` is an array of uint64_t on rank 0, one for each candidate.
 * Every rank calls this at the same time with its own votes, each the number of a candidate.
 *
 * Every step below is waited for and flushed, and still votes go missing. Mend it.
 * When the function returns, its votes must have landed.
 */
#include "lab.h"

void count_votes(ucp_worker_h worker, struct remote tally, const int *votes, int count)
{
    //> begin
    const uint64_t one = 1;
    const ucp_request_param_t options = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE,
                                         .datatype = ucp_dt_make_contig(sizeof one)};
    for (int i = 0; i < count; i++) {
        const uint64_t address = tally.address + votes[i] * sizeof(uint64_t);
        wait_for(worker, ucp_atomic_op_nbx(tally.endpoint, UCP_ATOMIC_OP_ADD, &one, 1, address,
                                           tally.key, &options));
    }
    /* Additions may land in any order, so one flush at the end will do. */
    wait_for(worker, ucp_ep_flush_nbx(tally.endpoint, NO_OPTIONS));
    //| for (int i = 0; i < count; i++) {
    //|     const uint64_t address = tally.address + votes[i] * sizeof(uint64_t);
    //|     uint64_t total;
    //|     wait_for(worker, ucp_get_nbx(tally.endpoint, &total, 8, address, tally.key, NO_OPTIONS));
    //|     total++;
    //|     wait_for(worker, ucp_put_nbx(tally.endpoint, &total, 8, address, tally.key, NO_OPTIONS));
    //|     wait_for(worker, ucp_ep_flush_nbx(tally.endpoint, NO_OPTIONS));
    //| }
    //> end
}
