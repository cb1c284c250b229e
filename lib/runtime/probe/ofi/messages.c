/* The wrappers of fi_msg(3). */
#include "probe/ofi/fast_path.h"

#define ENDPOINT RECORD_OF(ep->msg, struct endpoint, msg)
#define REAL (ENDPOINT->msg.real)
#define ROUTE(op, peer) .endpoint = ENDPOINT, .kind = (op), .feature = FI_MSG, .address = (peer)
#define TO(op, peer) BLANK, ROUTE(op, peer)

static const struct fi_msg *altered(struct fi_msg *msg, struct pieces pieces, void *context)
{
    msg->msg_iov = LIST(pieces);
    msg->context = context;
    return msg;
}

static ssize_t receive_one(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t from,
                           void *context)
{
    const uint32_t site = SITE("fi_recv");
    struct fast_path fast = {ROUTE(RL_OP_RECV, from), .bytes = len, .context = context};
    if (FAST_PATH(fast, site, REAL->recv(ep, buf, len, desc, from, fast.context)))
        return 0;
    struct transfer t = {TO(RL_OP_RECV, from), .result = ONE(buf, len), .context = context,
                         DESCRIBED(desc)};
    return RELAY_AFTER(fast, t, site, REAL->recv(ep, BASE(t.result), len, desc, from, t.context));
}

static ssize_t receive_list(struct fid_ep *ep, const struct iovec *iov, void **desc, size_t count,
                            fi_addr_t from, void *context)
{
    struct transfer t = {TO(RL_OP_RECV, from), .result = MANY(iov, count), .context = context,
                         DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_recvv", REAL->recvv(ep, LIST(t.result), desc, count, from, t.context));
}

static ssize_t receive_described(struct fid_ep *ep, const struct fi_msg *msg, uint64_t flags)
{
    struct fi_msg copy = *msg;
    struct transfer t = {TO(RL_OP_RECV, msg->addr),
                         .form = GIVES_FLAGS,
                         .flags = flags,
                         .result = MANY(msg->msg_iov, msg->iov_count),
                         .context = msg->context,
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_recvmsg", REAL->recvmsg(ep, altered(&copy, t.result, t.context), flags));
}

static ssize_t send_one(struct fid_ep *ep, const void *buf, size_t len, void *desc, fi_addr_t to,
                        void *context)
{
    const uint32_t site = SITE("fi_send");
    struct fast_path fast = {ROUTE(RL_OP_SEND, to), .bytes = len, .context = context};
    if (FAST_PATH(fast, site, REAL->send(ep, buf, len, desc, to, fast.context)))
        return 0;
    struct transfer t = {TO(RL_OP_SEND, to), .data = ONE(buf, len), .context = context,
                         DESCRIBED(desc)};
    return RELAY_AFTER(fast, t, site, REAL->send(ep, buf, len, desc, to, t.context));
}

static ssize_t send_list(struct fid_ep *ep, const struct iovec *iov, void **desc, size_t count,
                         fi_addr_t to, void *context)
{
    struct transfer t = {TO(RL_OP_SEND, to), .data = MANY(iov, count), .context = context,
                         DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_sendv", REAL->sendv(ep, iov, desc, count, to, t.context));
}

static ssize_t send_described(struct fid_ep *ep, const struct fi_msg *msg, uint64_t flags)
{
    struct fi_msg copy = *msg;
    struct transfer t = {TO(RL_OP_SEND, msg->addr),
                         .form = GIVES_FLAGS,
                         .flags = flags,
                         .data = MANY(msg->msg_iov, msg->iov_count),
                         .context = msg->context,
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_sendmsg", REAL->sendmsg(ep, altered(&copy, t.data, t.context), flags));
}

static ssize_t send_with_data(struct fid_ep *ep, const void *buf, size_t len, void *desc,
                              uint64_t data, fi_addr_t to, void *context)
{
    struct transfer t = {TO(RL_OP_SEND, to), .data = ONE(buf, len), .context = context,
                         DESCRIBED(desc)};
    return RELAY(t, "fi_senddata", REAL->senddata(ep, buf, len, desc, data, to, t.context));
}

static ssize_t inject(struct fid_ep *ep, const void *buf, size_t len, fi_addr_t to)
{
    const uint32_t site = SITE("fi_inject");
    struct fast_path fast = {ROUTE(RL_OP_SEND, to), .form = INJECTS, .bytes = len};
    if (FAST_PATH(fast, site, REAL->inject(ep, buf, len, to)))
        return 0;
    struct transfer t = {TO(RL_OP_SEND, to), .form = INJECTS, .data = ONE(buf, len)};
    return RELAY_AFTER(fast, t, site, REAL->inject(ep, buf, len, to));
}

static ssize_t inject_with_data(struct fid_ep *ep, const void *buf, size_t len, uint64_t data,
                                fi_addr_t to)
{
    struct transfer t = {TO(RL_OP_SEND, to), .form = INJECTS, .data = ONE(buf, len)};
    return RELAY(t, "fi_injectdata", REAL->injectdata(ep, buf, len, data, to));
}

void watch_messages(struct fi_ops_msg *table)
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
