/* The wrappers of fi_tagged(3). */
#include "probe/ofi/fast_path.h"

#define ENDPOINT RECORD_OF(ep->tagged, struct endpoint, tagged)
#define REAL (ENDPOINT->tagged.real)
#define ROUTE(op, peer) .endpoint = ENDPOINT, .kind = (op), .feature = FI_TAGGED, .address = (peer)
#define TO(op, peer) BLANK, ROUTE(op, peer)

static const struct fi_msg_tagged *altered(struct fi_msg_tagged *msg, struct pieces pieces,
                                           void *context)
{
    msg->msg_iov = LIST(pieces);
    msg->context = context;
    return msg;
}

static ssize_t receive_one(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t from,
                           uint64_t tag, uint64_t ignore, void *context)
{
    const uint32_t site = SITE("fi_trecv");
    struct fast_path fast = {ROUTE(RL_OP_RECV, from), .bytes = len, .context = context, .tag = tag,
                             .ignore = ignore};
    if (FAST_PATH(fast, site, REAL->recv(ep, buf, len, desc, from, tag, ignore, fast.context)))
        return 0;
    struct transfer t = {TO(RL_OP_RECV, from), .result = ONE(buf, len), .tag = tag,
                         .ignore = ignore,     .context = context,      DESCRIBED(desc)};
    return RELAY_AFTER(fast, t, site,
                       REAL->recv(ep, BASE(t.result), len, desc, from, tag, ignore, t.context));
}

static ssize_t receive_list(struct fid_ep *ep, const struct iovec *iov, void **desc, size_t count,
                            fi_addr_t from, uint64_t tag, uint64_t ignore, void *context)
{
    struct transfer t = {TO(RL_OP_RECV, from), .result = MANY(iov, count),
                         .tag = tag,           .ignore = ignore,
                         .context = context,   DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_trecvv",
                 REAL->recvv(ep, LIST(t.result), desc, count, from, tag, ignore, t.context));
}

static ssize_t receive_described(struct fid_ep *ep, const struct fi_msg_tagged *msg, uint64_t flags)
{
    struct fi_msg_tagged copy = *msg;
    struct transfer t = {TO(RL_OP_RECV, msg->addr),
                         .form = GIVES_FLAGS,
                         .flags = flags,
                         .result = MANY(msg->msg_iov, msg->iov_count),
                         .tag = msg->tag,
                         .ignore = msg->ignore,
                         .context = msg->context,
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_trecvmsg", REAL->recvmsg(ep, altered(&copy, t.result, t.context), flags));
}

static ssize_t send_one(struct fid_ep *ep, const void *buf, size_t len, void *desc, fi_addr_t to,
                        uint64_t tag, void *context)
{
    const uint32_t site = SITE("fi_tsend");
    struct fast_path fast = {ROUTE(RL_OP_SEND, to), .bytes = len, .context = context, .tag = tag};
    if (FAST_PATH(fast, site, REAL->send(ep, buf, len, desc, to, tag, fast.context)))
        return 0;
    struct transfer t = {TO(RL_OP_SEND, to), .data = ONE(buf, len), .tag = tag, .context = context,
                         DESCRIBED(desc)};
    return RELAY_AFTER(fast, t, site, REAL->send(ep, buf, len, desc, to, tag, t.context));
}

static ssize_t send_list(struct fid_ep *ep, const struct iovec *iov, void **desc, size_t count,
                         fi_addr_t to, uint64_t tag, void *context)
{
    struct transfer t = {TO(RL_OP_SEND, to), .data = MANY(iov, count), .tag = tag,
                         .context = context, DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_tsendv", REAL->sendv(ep, iov, desc, count, to, tag, t.context));
}

static ssize_t send_described(struct fid_ep *ep, const struct fi_msg_tagged *msg, uint64_t flags)
{
    struct fi_msg_tagged copy = *msg;
    struct transfer t = {TO(RL_OP_SEND, msg->addr),
                         .form = GIVES_FLAGS,
                         .flags = flags,
                         .data = MANY(msg->msg_iov, msg->iov_count),
                         .tag = msg->tag,
                         .context = msg->context,
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_tsendmsg", REAL->sendmsg(ep, altered(&copy, t.data, t.context), flags));
}

static ssize_t send_with_data(struct fid_ep *ep, const void *buf, size_t len, void *desc,
                              uint64_t data, fi_addr_t to, uint64_t tag, void *context)
{
    struct transfer t = {TO(RL_OP_SEND, to), .data = ONE(buf, len), .tag = tag, .context = context,
                         DESCRIBED(desc)};
    return RELAY(t, "fi_tsenddata", REAL->senddata(ep, buf, len, desc, data, to, tag, t.context));
}

static ssize_t inject(struct fid_ep *ep, const void *buf, size_t len, fi_addr_t to, uint64_t tag)
{
    const uint32_t site = SITE("fi_tinject");
    struct fast_path fast = {ROUTE(RL_OP_SEND, to), .form = INJECTS, .bytes = len, .tag = tag};
    if (FAST_PATH(fast, site, REAL->inject(ep, buf, len, to, tag)))
        return 0;
    struct transfer t = {TO(RL_OP_SEND, to), .form = INJECTS, .data = ONE(buf, len), .tag = tag};
    return RELAY_AFTER(fast, t, site, REAL->inject(ep, buf, len, to, tag));
}

static ssize_t inject_with_data(struct fid_ep *ep, const void *buf, size_t len, uint64_t data,
                                fi_addr_t to, uint64_t tag)
{
    struct transfer t = {TO(RL_OP_SEND, to), .form = INJECTS, .data = ONE(buf, len), .tag = tag};
    return RELAY(t, "fi_tinjectdata", REAL->injectdata(ep, buf, len, data, to, tag));
}

void watch_tagged(struct fi_ops_tagged *table)
{
    table->recv = receive_one;
    table->recvv = receive_list;
    table->recvmsg = receive_described;
    table->send = send_one;
    table->sendv = send_list;
    table->sendmsg = send_described;
    table->senddata = send_with_data;
    table->inject = inject;
    table->injectdata = inject_with_data;
}
