/*
 * Stage 11.4: has it landed? Rank 0 calls `deliver` for each other rank in turn. That rank calls
 * `await_delivery`, and uses its inbox as soon as that returns.
 *
 * The starter gives the right answer on this machine, and on a real network it would now and then
 * hand over old data. Mend it. This station's writes have no default flags, and it promises no
 * order between a write and anything else.
 *
 * The rule: the data travels by writes, never in a message. Leave nothing unfinished.
 */
#include "lab.h"

/* Writes `count` ints to the start of the inbox at the address `to`, and lets its owner know. */
void deliver(rl_station *s, fi_addr_t to, struct remote inbox, const int *data, int count)
{
    struct fi_context context;
    const size_t bytes = count * sizeof(int);
    //> begin
    /* Only the call's msg form takes flags. */
    const struct iovec from = {.iov_base = (void *)data, .iov_len = bytes};
    const struct fi_rma_iov place = {.addr = inbox.start, .len = bytes, .key = inbox.key};
    const struct fi_msg_rma write = {.msg_iov = &from,
                                     .iov_count = 1,
                                     .addr = to,
                                     .rma_iov = &place,
                                     .rma_iov_count = 1,
                                     .context = &context};
    POST(s, fi_writemsg(s->ep, &write, FI_COMPLETION | FI_DELIVERY_COMPLETE));
    next_completion(s); /* the data is in the inbox */
    //| POST(s, fi_write(s->ep, data, bytes, NULL, to, inbox.start, inbox.key, &context));
    //| next_completion(s); /* the write is done */
    //> end

    const char notice = '!';
    POST(s, fi_send(s->ep, &notice, sizeof notice, NULL, to, &context));
    next_completion(s);
}

/* Returns once the data is in this rank's inbox. */
void await_delivery(rl_station *s)
{
    struct fi_context context;
    char notice;
    POST(s, fi_recv(s->ep, &notice, sizeof notice, NULL, FI_ADDR_UNSPEC, &context));
    next_completion(s);
}
