/* Receives, with their peeks, claims and cancellations. */
#include "machine/ofi/carrier.h"
#include "machine/ofi/notices.h"
#include "machine/ofi/transfers.h"

#include <stdlib.h>

struct receive {
    struct rl_activity activity;
    TAILQ_ENTRY(receive) in_endpoint;
    struct endpoint *endpoint;
    uint64_t kind;
    uint64_t flags;
    void *context;
    struct rl_sim_pattern pattern;
    struct pieces room; /* that is left, in a multi-receive */
    bool is_unwanted;   /* the program has asked to cancel it */
};

static struct carried_message *carried(const struct rl_sim_message *message)
{
    return (struct carried_message *)(uintptr_t)message->label;
}

static struct completion completion_of(const struct receive *receive,
                                       const struct rl_sim_message *message)
{
    struct completion completion = {
        .entry = {.op_context = receive->context, .flags = receive->kind | FI_RECV},
        .source = FI_ADDR_NOTAVAIL};
    if (message == NULL)
        return completion;
    completion.entry.flags |= carried(message)->flags;
    completion.entry.len = message->bytes;
    completion.entry.data = carried(message)->data;
    completion.entry.tag = message->tag;
    completion.source = source_for(receive->endpoint, carried(message)->sender);
    return completion;
}

static void end(struct receive *receive)
{
    TAILQ_REMOVE(&receive->endpoint->receives, receive, in_endpoint);
    free((void *)receive->room.each);
    free(receive);
}

static void fail(struct receive *receive, int error)
{
    struct completion completion = completion_of(receive, NULL);
    completion.error = error;
    report(receive->endpoint, RECEIVES, receive->flags, completion);
    end(receive);
}

/* True if a multi-receive has room for more. */
static bool use_room(struct receive *receive, struct fi_cq_tagged_entry *entry)
{
    if (!(receive->flags & FI_MULTI_RECV) || receive->room.count != 1)
        return false;
    struct iovec *room = (struct iovec *)receive->room.each;
    entry->buf = room->iov_base;
    *room = (struct iovec){(char *)room->iov_base + entry->len, room->iov_len - entry->len};
    if (room->iov_len > 0 && room->iov_len >= receive->endpoint->least_room &&
        !receive->is_unwanted)
        return true;
    entry->flags |= FI_MULTI_RECV;
    return false;
}

static void on_received(struct rl_activity *activity)
{
    struct receive *receive = (struct receive *)activity;
    const struct rl_sim_message *message = &activity->message;
    if (activity->is_cancelled || receive->endpoint->is_closed)
        return fail(receive, FI_ECANCELED);
    take_notices(activity->completed_at);
    struct completion completion = completion_of(receive, message);
    const size_t room = size_of(receive->room);
    if (message->bytes > room && !(receive->flags & FI_DISCARD)) {
        completion.error = FI_ETRUNC;
        completion.entry.len = room;
        completion.overflow = message->bytes - room;
    }
    scatter(receive->room, carried(message)->bytes, completion.entry.len);
    free(carried(message));
    const bool goes_on = use_room(receive, &completion.entry);
    report(receive->endpoint, RECEIVES, receive->flags, completion);
    if (goes_on)
        rl_start_receive(activity, receive->pattern);
    else
        end(receive);
}

/* As in the providers, a claim is remembered in the context, which must be an fi_context. */
static const struct rl_sim_message **claim_of(const struct receive *receive)
{
    return (const struct rl_sim_message **)((struct fi_context *)receive->context)->internal;
}

/* Its entry comes whatever it finds, so a loop of peeks is no wait: each takes its time. */
static void peek(struct receive *receive)
{
    rl_spend(rl_own_plan->machine.network.overhead + rl_own_plan->machine.memory.latency);
    rl_take_turn();
    const struct rl_sim_message *message = rl_find_message(receive->pattern);
    if (message == NULL)
        return fail(receive, FI_ENOMSG);
    if (receive->flags & (FI_CLAIM | FI_DISCARD))
        rl_claim_message(message);
    if (receive->flags & FI_DISCARD)
        return rl_start_claimed_receive(&receive->activity, message);
    if (receive->flags & FI_CLAIM)
        *claim_of(receive) = message;
    report(receive->endpoint, RECEIVES, receive->flags, completion_of(receive, message));
    end(receive);
}

static ssize_t find_source(struct endpoint *endpoint, fi_addr_t address, int *source)
{
    *source = RL_SIM_ANY_SOURCE;
    if (address == FI_ADDR_UNSPEC || is_connection(endpoint) ||
        !(endpoint->info->caps & FI_DIRECTED_RECV))
        return 0;
    uint64_t id;
    const ssize_t result = find_target(endpoint, address, 0, 0, &id);
    if (result == 0)
        *source = process_of(id);
    return result;
}

ssize_t start_receive(struct fid_ep *fid, uint64_t kind, const struct fi_msg_tagged *message,
                      uint64_t flags)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    struct rl_sim_pattern pattern = {
        .channel = channel_of(kind, endpoint->id), .tag = message->tag, .ignore = message->ignore};
    const ssize_t result = find_source(endpoint, message->addr, &pattern.source);
    if (result != 0)
        return result;
    if ((flags & FI_CLAIM) && message->context == NULL)
        return -FI_EINVAL;
    struct receive *receive = rl_probe_memory(sizeof *receive);
    const size_t count = flags & (FI_PEEK | FI_DISCARD) ? 0 : message->iov_count;
    *receive = (struct receive){.activity.on_completion = on_received,
                                .endpoint = endpoint,
                                .kind = kind,
                                .flags = flags,
                                .context = message->context,
                                .pattern = pattern,
                                .room = copy_of((struct pieces){message->msg_iov, count})};
    TAILQ_INSERT_TAIL(&endpoint->receives, receive, in_endpoint);
    if (flags & FI_PEEK)
        peek(receive);
    else if (flags & FI_CLAIM)
        rl_start_claimed_receive(&receive->activity, *claim_of(receive));
    else
        rl_start_receive(&receive->activity, pattern);
    return 0;
}

ssize_t cancel_receive(struct fid *fid, void *context)
{
    RL_IN_LIBRARY();
    rl_sleep_until(0); /* so that no other thread ends the receive after it has been found */
    struct receive *receive;
    TAILQ_FOREACH(receive, &((struct endpoint *)fid)->receives, in_endpoint)
    if (receive->context == context && !receive->is_unwanted) {
        receive->is_unwanted = true;
        rl_cancel_receive(&receive->activity);
        break;
    }
    return 0;
}
