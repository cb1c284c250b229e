#include "machine/ofi/transfers.h"

size_t size_of(struct pieces pieces)
{
    size_t size = 0;
    for (size_t i = 0; i < pieces.count; i++)
        size += pieces.each[i].iov_len;
    return size;
}

struct pieces copy_of(struct pieces pieces)
{
    struct iovec *each = rl_probe_memory(pieces.count * sizeof *each);
    for (size_t i = 0; i < pieces.count; i++)
        each[i] = pieces.each[i];
    return (struct pieces){each, pieces.count};
}

char *gather(struct pieces pieces)
{
    char *const bytes = rl_probe_memory(size_of(pieces)), *end = bytes;
    for (size_t i = 0; i < pieces.count; i++)
        if (pieces.each[i].iov_len > 0)
            end = mempcpy(end, pieces.each[i].iov_base, pieces.each[i].iov_len);
    return bytes;
}

void scatter(struct pieces pieces, const char *bytes, size_t size)
{
    for (size_t i = 0, done = 0, part; i < pieces.count; i++, done += part) {
        part = pieces.each[i].iov_len < size - done ? pieces.each[i].iov_len : size - done;
        if (part > 0)
            memcpy(pieces.each[i].iov_base, bytes + done, part);
    }
}

ssize_t find_target(struct endpoint *endpoint, fi_addr_t address, uint64_t flags, size_t bytes,
                    uint64_t *id)
{
    const struct fi_info *info = endpoint->info;
    if (flags & FI_TRIGGER)
        refuse("triggered operations");
    if (!endpoint->is_enabled)
        return -FI_EOPBADSTATE;
    if (bytes > info->ep_attr->max_msg_size ||
        ((flags & NO_ENTRY) && info->tx_attr != NULL && bytes > info->tx_attr->inject_size))
        return -FI_EMSGSIZE;
    if (is_connection(endpoint)) {
        *id = endpoint->connection.id;
        return endpoint->is_connected ? 0 : -FI_ENOTCONN;
    }
    const struct peer *peer = peer_at(endpoint->vector, address);
    if (peer == NULL)
        return -FI_EINVAL;
    *id = peer->id;
    if (*id != 0)
        return 0;
    rl_spend(rl_own_plan->machine.network.latency); /* to find that nobody has the name yet */
    rl_take_turn();
    return -FI_EAGAIN;
}

fi_addr_t source_for(const struct endpoint *endpoint, uint64_t sender)
{
    return endpoint->info->caps & FI_SOURCE ? address_of(endpoint->vector, sender)
                                            : FI_ADDR_NOTAVAIL;
}

void report(struct endpoint *endpoint, enum counted kind, uint64_t flags,
            struct completion completion)
{
    const struct direction *direction = kind == RECEIVES ? &endpoint->receive : &endpoint->transmit;
    struct counter *counter = endpoint->counters[kind];
    if (endpoint->is_closed)
        return;
    if (counter != NULL && !(flags & FI_PEEK))
        ++*(completion.error == 0 ? &counter->value : &counter->errors);
    const bool is_wanted =
        !(flags & NO_ENTRY) && (!direction->is_selective || (flags & FI_COMPLETION));
    if (direction->queue != NULL && (is_wanted || completion.error != 0))
        add_completion(direction->queue, completion);
}
