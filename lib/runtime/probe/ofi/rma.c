/* The wrappers of fi_rma(3). */
#include "probe/ofi/transfers.h"

#define REAL (t.endpoint->rma.real)
#define TO(op, peer)                                                                       \
    .endpoint = RECORD_OF(ep->rma, struct endpoint, rma), .kind = (op), .feature = FI_RMA, \
    .address = (peer)

static const struct fi_msg_rma *altered(struct fi_msg_rma *msg, struct pieces pieces, void *context)
{
    msg->msg_iov = LIST(pieces);
    msg->context = context;
    return msg;
}

static ssize_t read_one(struct fid_ep *ep, void *buf, size_t len, void *desc, fi_addr_t peer,
                        uint64_t addr, uint64_t key, void *context)
{
    struct transfer t = {TO(RL_OP_GET, peer), AT(addr, key), .result = ONE(buf, len),
                         .context = context, DESCRIBED(desc)};
    return RELAY(t, "fi_read",
                 REAL->read(ep, BASE(t.result), len, desc, peer, addr, key, t.context));
}

static ssize_t read_list(struct fid_ep *ep, const struct iovec *iov, void **desc, size_t count,
                         fi_addr_t peer, uint64_t addr, uint64_t key, void *context)
{
    struct transfer t = {TO(RL_OP_GET, peer), AT(addr, key), .result = MANY(iov, count),
                         .context = context, DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_readv",
                 REAL->readv(ep, LIST(t.result), desc, count, peer, addr, key, t.context));
}

static ssize_t read_described(struct fid_ep *ep, const struct fi_msg_rma *msg, uint64_t flags)
{
    struct fi_msg_rma copy = *msg;
    struct transfer t = {TO(RL_OP_GET, msg->addr), AS_IN(msg, flags),
                         .result = MANY(msg->msg_iov, msg->iov_count),
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_readmsg", REAL->readmsg(ep, altered(&copy, t.result, t.context), flags));
}

static ssize_t write_one(struct fid_ep *ep, const void *buf, size_t len, void *desc, fi_addr_t peer,
                         uint64_t addr, uint64_t key, void *context)
{
    struct transfer t = {TO(RL_OP_PUT, peer), AT(addr, key), .data = ONE(buf, len),
                         .context = context, DESCRIBED(desc)};
    return RELAY(t, "fi_write", REAL->write(ep, buf, len, desc, peer, addr, key, t.context));
}

static ssize_t write_list(struct fid_ep *ep, const struct iovec *iov, void **desc, size_t count,
                          fi_addr_t peer, uint64_t addr, uint64_t key, void *context)
{
    struct transfer t = {TO(RL_OP_PUT, peer), AT(addr, key), .data = MANY(iov, count),
                         .context = context, DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_writev", REAL->writev(ep, iov, desc, count, peer, addr, key, t.context));
}

static ssize_t write_described(struct fid_ep *ep, const struct fi_msg_rma *msg, uint64_t flags)
{
    struct fi_msg_rma copy = *msg;
    struct transfer t = {TO(RL_OP_PUT, msg->addr), AS_IN(msg, flags),
                         .data = MANY(msg->msg_iov, msg->iov_count),
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_writemsg", REAL->writemsg(ep, altered(&copy, t.data, t.context), flags));
}

static ssize_t write_with_data(struct fid_ep *ep, const void *buf, size_t len, void *desc,
                               uint64_t data, fi_addr_t peer, uint64_t addr, uint64_t key,
                               void *context)
{
    struct transfer t = {TO(RL_OP_PUT, peer), AT(addr, key),         .flags = FI_REMOTE_CQ_DATA,
                         .tag = data,         .data = ONE(buf, len), .context = context,
                         DESCRIBED(desc)};
    return RELAY(t, "fi_writedata",
                 REAL->writedata(ep, buf, len, desc, data, peer, addr, key, t.context));
}

static ssize_t inject(struct fid_ep *ep, const void *buf, size_t len, fi_addr_t peer, uint64_t addr,
                      uint64_t key)
{
    struct transfer t = {TO(RL_OP_PUT, peer), AT(addr, key), .form = INJECTS,
                         .data = ONE(buf, len)};
    return RELAY(t, "fi_inject_write", REAL->inject(ep, buf, len, peer, addr, key));
}

static ssize_t inject_with_data(struct fid_ep *ep, const void *buf, size_t len, uint64_t data,
                                fi_addr_t peer, uint64_t addr, uint64_t key)
{
    struct transfer t = {TO(RL_OP_PUT, peer),        AT(addr, key), .form = INJECTS,
                         .flags = FI_REMOTE_CQ_DATA, .tag = data,   .data = ONE(buf, len)};
    return RELAY(t, "fi_inject_writedata", REAL->injectdata(ep, buf, len, data, peer, addr, key));
}

void watch_rma(struct fi_ops_rma *table)
{
    table->read = read_one;
    table->readv = read_list;
    table->readmsg = read_described;
    table->write = write_one;
    table->writev = write_list;
    table->writemsg = write_described;
    table->writedata = write_with_data;
    table->inject = inject;
    table->injectdata = inject_with_data;
}
