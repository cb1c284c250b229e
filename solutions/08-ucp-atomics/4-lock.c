/*
 * Stage 8.4: a lock. `word` is a uint64_t on rank 0: 0 when the lock is free, and otherwise the
 * `me` of its holder. `me` is never 0, and differs from rank to rank.
 *
 * Between lock and unlock the caller gets and puts other data on rank 0. It waits for those
 * operations, but it does not flush them. The next holder must see what it wrote.
 *
 * The rule: touch the word only with atomics.
 */
#include "lab.h"
//> begin

/* The reply buffer brings the value to store, and takes away the value that was found. */
static uint64_t exchange(ucp_worker_h worker, struct remote word, ucp_atomic_op_t op,
                         uint64_t operand, uint64_t reply)
{
    const ucp_request_param_t options = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE |
                                                         UCP_OP_ATTR_FIELD_REPLY_BUFFER,
                                         .datatype = ucp_dt_make_contig(sizeof reply),
                                         .reply_buffer = &reply};
    wait_for(worker,
             ucp_atomic_op_nbx(word.endpoint, op, &operand, 1, word.address, word.key, &options));
    return reply;
}
//> end

void lock(ucp_worker_h worker, struct remote word, uint64_t me)
{
    //> begin
    /* On rank 0 the atomic may complete at once, and the holder still needs this rank to answer. */
    while (exchange(worker, word, UCP_ATOMIC_OP_CSWAP, 0, me) != 0)
        ucp_worker_progress(worker);
    //| /* Your code goes here. */
    //> end
}

void unlock(ucp_worker_h worker, struct remote word)
{
    //> begin
    /* The holder's puts must land before the lock is seen to be free. */
    wait_for(worker, ucp_ep_flush_nbx(word.endpoint, NO_OPTIONS));
    exchange(worker, word, UCP_ATOMIC_OP_SWAP, 0, 0);
    //| /* Your code goes here. */
    //> end
}
