/* The wrappers of fi_atomic(3). What a swap compares with is not counted. */
#include "probe/ofi/transfers.h"

#define REAL (t.endpoint->atomic.real)
#define TO(peer, datatype, operation)                                                 \
    .endpoint = RECORD_OF(ep->atomic, struct endpoint, atomic), .kind = RL_OP_ATOMIC, \
    .feature = FI_ATOMIC, .address = (peer), .element_bytes = size_of(datatype),      \
    .type = (datatype), .op = (operation), .only_reads = (operation) == FI_ATOMIC_READ

/* A type that is newer than this list counts as one byte, which can cause no finding. */
static uint32_t size_of(enum fi_datatype type)
{
    static const uint32_t sizes[] = {[FI_INT8] = 1,
                                     [FI_UINT8] = 1,
                                     [FI_INT16] = 2,
                                     [FI_UINT16] = 2,
                                     [FI_INT32] = 4,
                                     [FI_UINT32] = 4,
                                     [FI_INT64] = 8,
                                     [FI_UINT64] = 8,
                                     [FI_FLOAT] = sizeof(float),
                                     [FI_DOUBLE] = sizeof(double),
                                     [FI_FLOAT_COMPLEX] = 2 * sizeof(float),
                                     [FI_DOUBLE_COMPLEX] = 2 * sizeof(double),
                                     [FI_LONG_DOUBLE] = sizeof(long double),
                                     [FI_LONG_DOUBLE_COMPLEX] = 2 * sizeof(long double),
                                     16,
                                     16}; /* the 128-bit integers, which older headers lack */
    return (size_t)type < sizeof sizes / sizeof *sizes ? sizes[type] : 1;
}

static const struct fi_msg_atomic *altered(struct fi_msg_atomic *msg, const struct transfer *t)
{
    msg->context = t->context;
    return msg;
}

static ssize_t inject(struct fid_ep *ep, const void *buf, size_t count, fi_addr_t peer,
                      uint64_t addr, uint64_t key, enum fi_datatype type, enum fi_op op)
{
    struct transfer t = {TO(peer, type, op), AT(addr, key), .form = INJECTS,
                         .data = ONE(buf, count)};
    return RELAY(t, "fi_inject_atomic", REAL->inject(ep, buf, count, peer, addr, key, type, op));
}

static ssize_t update_one(struct fid_ep *ep, const void *buf, size_t count, void *desc,
                          fi_addr_t peer, uint64_t addr, uint64_t key, enum fi_datatype type,
                          enum fi_op op, void *context)
{
    struct transfer t = {TO(peer, type, op), AT(addr, key), .data = ONE(buf, count),
                         .context = context, DESCRIBED(desc)};
    return RELAY(t, "fi_atomic",
                 REAL->write(ep, buf, count, desc, peer, addr, key, type, op, t.context));
}

static ssize_t update_list(struct fid_ep *ep, const struct fi_ioc *iov, void **desc, size_t count,
                           fi_addr_t peer, uint64_t addr, uint64_t key, enum fi_datatype type,
                           enum fi_op op, void *context)
{
    struct transfer t = {TO(peer, type, op), AT(addr, key), .data = MANY(iov, count),
                         .context = context, DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_atomicv",
                 REAL->writev(ep, iov, desc, count, peer, addr, key, type, op, t.context));
}

static ssize_t update_described(struct fid_ep *ep, const struct fi_msg_atomic *msg, uint64_t flags)
{
    struct fi_msg_atomic copy = *msg;
    struct transfer t = {TO(msg->addr, msg->datatype, msg->op), AS_IN(msg, flags),
                         .data = MANY(msg->msg_iov, msg->iov_count),
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_atomicmsg", REAL->writemsg(ep, altered(&copy, &t), flags));
}

static ssize_t fetch_one(struct fid_ep *ep, const void *buf, size_t count, void *desc, void *result,
                         void *result_desc, fi_addr_t peer, uint64_t addr, uint64_t key,
                         enum fi_datatype type, enum fi_op op, void *context)
{
    struct transfer t = {TO(peer, type, op),           AT(addr, key),      .data = ONE(buf, count),
                         .result = ONE(result, count), .context = context, DESCRIBED(desc)};
    return RELAY(t, "fi_fetch_atomic",
                 REAL->readwrite(ep, buf, count, desc, BASE(t.result), result_desc, peer, addr, key,
                                 type, op, t.context));
}

static ssize_t fetch_list(struct fid_ep *ep, const struct fi_ioc *iov, void **desc, size_t count,
                          struct fi_ioc *result, void **result_desc, size_t result_count,
                          fi_addr_t peer, uint64_t addr, uint64_t key, enum fi_datatype type,
                          enum fi_op op, void *context)
{
    struct transfer t = {TO(peer, type, op),       AT(addr, key),
                         .data = MANY(iov, count), .result = MANY(result, result_count),
                         .context = context,       DESCRIBED_LIST(desc, count)};
    return RELAY(t, "fi_fetch_atomicv",
                 REAL->readwritev(ep, iov, desc, count, LIST(t.result), result_desc, result_count,
                                  peer, addr, key, type, op, t.context));
}

static ssize_t fetch_described(struct fid_ep *ep, const struct fi_msg_atomic *msg,
                               struct fi_ioc *result, void **result_desc, size_t result_count,
                               uint64_t flags)
{
    struct fi_msg_atomic copy = *msg;
    struct transfer t = {TO(msg->addr, msg->datatype, msg->op), AS_IN(msg, flags),
                         .data = MANY(msg->msg_iov, msg->iov_count),
                         .result = MANY(result, result_count),
                         DESCRIBED_LIST(msg->desc, msg->iov_count)};
    return RELAY(t, "fi_fetch_atomicmsg",
                 REAL->readwritemsg(ep, altered(&copy, &t), LIST(t.result), result_desc,
                                    result_count, flags));
}

static ssize_t compare_one(struct fid_ep *ep, const void *buf, size_t count, void *desc,
                           const void *compare, void *compare_desc, void *result, void *result_desc,
                           fi_addr_t peer, uint64_t addr, uint64_t key, enum fi_datatype type,
                           enum fi_op op, void *context)
{
    struct transfer t = {TO(peer, type, op),
                         AT(addr, key),
                         .data = ONE(buf, count),
                         .result = ONE(result, count),
                         .context = context,
                         DESCRIBED(desc),
                         .compared = ONE(compare, count)};
    return RELAY(t, "fi_compare_atomic",
                 REAL->compwrite(ep, buf, count, desc, compare, compare_desc, BASE(t.result),
                                 result_desc, peer, addr, key, type, op, t.context));
}

static ssize_t compare_list(struct fid_ep *ep, const struct fi_ioc *iov, void **desc, size_t count,
                            const struct fi_ioc *compare, void **compare_desc, size_t compare_count,
                            struct fi_ioc *result, void **result_desc, size_t result_count,
                            fi_addr_t peer, uint64_t addr, uint64_t key, enum fi_datatype type,
                            enum fi_op op, void *context)
{
    struct transfer t = {TO(peer, type, op),
                         AT(addr, key),
                         .data = MANY(iov, count),
                         .result = MANY(result, result_count),
                         .context = context,
                         DESCRIBED_LIST(desc, count),
                         .compared = MANY(compare, compare_count)};
    return RELAY(t, "fi_compare_atomicv",
                 REAL->compwritev(ep, iov, desc, count, compare, compare_desc, compare_count,
                                  LIST(t.result), result_desc, result_count, peer, addr, key, type,
                                  op, t.context));
}

static ssize_t compare_described(struct fid_ep *ep, const struct fi_msg_atomic *msg,
                                 const struct fi_ioc *compare, void **compare_desc,
                                 size_t compare_count, struct fi_ioc *result, void **result_desc,
                                 size_t result_count, uint64_t flags)
{
    struct fi_msg_atomic copy = *msg;
    struct transfer t = {
        TO(msg->addr, msg->datatype, msg->op),      AS_IN(msg, flags),
        .data = MANY(msg->msg_iov, msg->iov_count), .result = MANY(result, result_count),
        DESCRIBED_LIST(msg->desc, msg->iov_count),  .compared = MANY(compare, compare_count)};
    return RELAY(t, "fi_compare_atomicmsg",
                 REAL->compwritemsg(ep, altered(&copy, &t), compare, compare_desc, compare_count,
                                    LIST(t.result), result_desc, result_count, flags));
}

void watch_atomics(struct fi_ops_atomic *table)
{
    table->inject = inject;
    table->write = update_one;
    table->writev = update_list;
    table->writemsg = update_described;
    table->readwrite = fetch_one;
    table->readwritev = fetch_list;
    table->readwritemsg = fetch_described;
    table->compwrite = compare_one;
    table->compwritev = compare_list;
    table->compwritemsg = compare_described;
}
