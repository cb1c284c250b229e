/*
 * Stage 8.3: flags. `word` is a uint64_t on rank 0, and each of its bits is a flag. Many ranks
 * change it at once, and none may disturb a flag that it was not asked to change.
 *
 * `flags` has a 1 for each flag concerned. When a function returns, its change must have landed.
 * The rule: one atomic in each function.
 */
#include "lab.h"
//> begin

/* An atomic that has fetched the old value has also landed, so this needs no flush. */
static uint64_t apply(ucp_worker_h worker, struct remote word, ucp_atomic_op_t op, uint64_t operand)
{
    uint64_t old;
    const ucp_request_param_t options = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE |
                                                         UCP_OP_ATTR_FIELD_REPLY_BUFFER,
                                         .datatype = ucp_dt_make_contig(sizeof old),
                                         .reply_buffer = &old};
    wait_for(worker,
             ucp_atomic_op_nbx(word.endpoint, op, &operand, 1, word.address, word.key, &options));
    return old;
}
//> end

void set_flags(ucp_worker_h worker, struct remote word, uint64_t flags)
{
    //> begin
    apply(worker, word, UCP_ATOMIC_OP_OR, flags);
    //| /* Your code goes here. */
    //> end
}

void clear_flags(ucp_worker_h worker, struct remote word, uint64_t flags)
{
    //> begin
    apply(worker, word, UCP_ATOMIC_OP_AND, ~flags);
    //| /* Your code goes here. */
    //> end
}

void toggle_flags(ucp_worker_h worker, struct remote word, uint64_t flags)
{
    //> begin
    apply(worker, word, UCP_ATOMIC_OP_XOR, flags);
    //| /* Your code goes here. */
    //> end
}

/* Sets one flag. Returns true only if this very call is the one that changed it from 0 to 1. */
bool claim_flag(ucp_worker_h worker, struct remote word, uint64_t flag)
{
    //> begin
    return (apply(worker, word, UCP_ATOMIC_OP_OR, flag) & flag) == 0;
    //| /* Your code goes here. */
    //| return false;
    //> end
}
