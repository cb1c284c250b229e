/* The real bytes go at once. The machine says when the message arrives, and which receive it fits.
 */
#include "machine/ofi/carrier.h"
#include "machine/ofi/transfers.h"

#include <stdlib.h>

struct send {
    struct rl_activity activity;
    struct endpoint *endpoint;
    uint64_t flags;
    struct fi_cq_tagged_entry entry;
};

static void on_sent(struct rl_activity *activity)
{
    struct send *send = (struct send *)activity;
    report(send->endpoint, SENDS, send->flags,
           (struct completion){.entry = send->entry, .source = FI_ADDR_NOTAVAIL});
    free(send);
}

static uint64_t carry(const struct endpoint *endpoint, int process,
                      const struct fi_msg_tagged *message, uint64_t flags)
{
    const struct pieces pieces = {message->msg_iov, message->iov_count};
    const struct carried_message head = {.sender = endpoint->id,
                                         .flags = flags & FI_REMOTE_CQ_DATA,
                                         .data = flags & FI_REMOTE_CQ_DATA ? message->data : 0,
                                         .size = size_of(pieces)};
    char *gathered = pieces.count != 1 ? gather(pieces) : NULL;
    const uint64_t label =
        send_really(process, &head, gathered != NULL ? gathered : pieces.each->iov_base);
    free(gathered);
    return label;
}

ssize_t start_send(struct fid_ep *fid, uint64_t kind, const struct fi_msg_tagged *message,
                   uint64_t flags)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    const size_t bytes = size_of((struct pieces){message->msg_iov, message->iov_count});
    uint64_t target;
    const ssize_t result = find_target(endpoint, message->addr, flags, bytes, &target);
    if (result != 0)
        return result;
    const int process = process_of(target);
    const struct rl_sim_message modelled = {.target = process,
                                            .channel = channel_of(kind, target),
                                            .tag = message->tag,
                                            .bytes = bytes,
                                            .label = carry(endpoint, process, message, flags),
                                            .is_synchronous = flags & FI_MATCH_COMPLETE};
    struct send *send = rl_probe_memory(sizeof *send);
    *send = (struct send){{.on_completion = on_sent},
                          endpoint,
                          flags,
                          {.op_context = message->context, .flags = kind | FI_SEND}};
    if (!rl_start_send(&send->activity, modelled))
        return 0;
    /* Word that an eager message has arrived is the reply to an empty access behind it. */
    if (flags & FI_DELIVERY_COMPLETE) {
        rl_start_access(&send->activity, (struct rl_sim_access){.target = process});
    } else {
        on_sent(&send->activity);
        rl_give_news(rl_own_rank, 0);
    }
    return 0;
}
