/* The forms of the atomics. What the carrier can do is what is supported. */
#include "machine/ofi/carrier.h"
#include "machine/ofi/transfers.h"

enum {
    MOST_PIECES = 16
};

struct elements {
    const struct fi_ioc *each;
    size_t count;
};

static const struct elements NONE;

static int query(enum fi_datatype datatype, enum fi_op op, uint64_t form,
                 struct fi_atomic_attr *attr)
{
    RL_IN_LIBRARY();
    if (form == 0 && op == FI_ATOMIC_READ)
        return -FI_EOPNOTSUPP;
    /* One that does not fetch is carried as one that does. */
    return fi_query_atomic(carrier_domain(), datatype, op, attr,
                           form != 0 ? form : FI_FETCH_ATOMIC);
}

static struct pieces in_bytes(struct elements elements, size_t size, struct iovec *room)
{
    for (size_t i = 0; i < elements.count; i++)
        room[i] = (struct iovec){elements.each[i].addr, elements.each[i].count * size};
    return (struct pieces){room, elements.count};
}

static ssize_t start(struct fid_ep *fid, const struct fi_msg_atomic *message,
                     struct elements comparands, struct elements results, uint64_t flags)
{
    const struct elements operands = {message->msg_iov,
                                      message->op != FI_ATOMIC_READ ? message->iov_count : 0};
    const uint64_t fetching_form = comparands.count > 0 ? FI_COMPARE_ATOMIC : FI_FETCH_ATOMIC;
    struct fi_atomic_attr attr;
    const int result =
        query(message->datatype, message->op, results.count > 0 ? fetching_form : 0, &attr);
    if (result != 0)
        return result;
    if (operands.count > MOST_PIECES || comparands.count > MOST_PIECES ||
        results.count > MOST_PIECES || message->rma_iov_count > MOST_PIECES)
        return -FI_EINVAL;
    struct iovec room[3][MOST_PIECES];
    struct fi_rma_iov targets[MOST_PIECES];
    for (size_t i = 0; i < message->rma_iov_count; i++) {
        const struct fi_rma_ioc *target = &message->rma_iov[i];
        targets[i] = (struct fi_rma_iov){target->addr, target->count * attr.size, target->key};
    }
    return start_access(
        fid, (struct access){.kind = FI_ATOMIC | (results.count > 0 ? FI_READ : FI_WRITE),
                             .flags = flags,
                             .address = message->addr,
                             .operands = in_bytes(operands, attr.size, room[0]),
                             .comparands = in_bytes(comparands, attr.size, room[1]),
                             .results = in_bytes(results, attr.size, room[2]),
                             .targets = targets,
                             .target_count = message->rma_iov_count,
                             .context = message->context,
                             .data = message->data,
                             .datatype = message->datatype,
                             .op = message->op,
                             .element_bytes = attr.size,
                             .most_elements = attr.count});
}

/* What the forms with one target say of it, and of what is done there. */
struct call {
    fi_addr_t peer;
    uint64_t address, key;
    enum fi_datatype datatype;
    enum fi_op op;
    void *context;
};

static ssize_t start_one(struct fid_ep *fid, struct elements operands, struct elements comparands,
                         struct elements results, struct call call, uint64_t flags)
{
    const struct fi_rma_ioc target = {call.address, UINT32_MAX, call.key};
    const struct fi_msg_atomic message = {operands.each, NULL, operands.count, call.peer,
                                          &target,       1,    call.datatype,  call.op,
                                          call.context,  0};
    return start(fid, &message, comparands, results, flags);
}

#define CALL_PARAMETERS \
    fi_addr_t peer, uint64_t address, uint64_t key, enum fi_datatype datatype, enum fi_op op
#define CALL(context) ((struct call){peer, address, key, datatype, op, context})
#define WHOLE(first) ((struct elements){&(struct fi_ioc){(void *)(first), count}, 1})
#define UNUSED __attribute__((unused))

static ssize_t update_whole(struct fid_ep *fid, const void *operands, size_t count,
                            UNUSED void *descriptor, CALL_PARAMETERS, void *context)
{
    return start_one(fid, WHOLE(operands), NONE, NONE, CALL(context), transmit_flags(fid));
}

static ssize_t update_pieces(struct fid_ep *fid, const struct fi_ioc *operands,
                             UNUSED void **descriptors, size_t count, CALL_PARAMETERS,
                             void *context)
{
    return start_one(fid, (struct elements){operands, count}, NONE, NONE, CALL(context),
                     transmit_flags(fid));
}

static ssize_t update_described(struct fid_ep *fid, const struct fi_msg_atomic *message,
                                uint64_t flags)
{
    return start(fid, message, NONE, NONE, flags);
}

static ssize_t inject(struct fid_ep *fid, const void *operands, size_t count, CALL_PARAMETERS)
{
    return start_one(fid, WHOLE(operands), NONE, NONE, CALL(NULL), INJECTED);
}

static ssize_t fetch_whole(struct fid_ep *fid, const void *operands, size_t count,
                           UNUSED void *descriptor, void *results, UNUSED void *result_descriptor,
                           CALL_PARAMETERS, void *context)
{
    return start_one(fid, WHOLE(operands), NONE, WHOLE(results), CALL(context),
                     transmit_flags(fid));
}

static ssize_t fetch_pieces(struct fid_ep *fid, const struct fi_ioc *operands,
                            UNUSED void **descriptors, size_t count, struct fi_ioc *results,
                            UNUSED void **result_descriptors, size_t result_count, CALL_PARAMETERS,
                            void *context)
{
    return start_one(fid, (struct elements){operands, count}, NONE,
                     (struct elements){results, result_count}, CALL(context), transmit_flags(fid));
}

static ssize_t fetch_described(struct fid_ep *fid, const struct fi_msg_atomic *message,
                               struct fi_ioc *results, UNUSED void **result_descriptors,
                               size_t result_count, uint64_t flags)
{
    return start(fid, message, NONE, (struct elements){results, result_count}, flags);
}

static ssize_t compare_whole(struct fid_ep *fid, const void *operands, size_t count,
                             UNUSED void *descriptor, const void *comparands,
                             UNUSED void *comparand_descriptor, void *results,
                             UNUSED void *result_descriptor, CALL_PARAMETERS, void *context)
{
    return start_one(fid, WHOLE(operands), WHOLE(comparands), WHOLE(results), CALL(context),
                     transmit_flags(fid));
}

static ssize_t compare_pieces(struct fid_ep *fid, const struct fi_ioc *operands,
                              UNUSED void **descriptors, size_t count,
                              const struct fi_ioc *comparands, UNUSED void **comparand_descriptors,
                              size_t comparand_count, struct fi_ioc *results,
                              UNUSED void **result_descriptors, size_t result_count,
                              CALL_PARAMETERS, void *context)
{
    return start_one(fid, (struct elements){operands, count},
                     (struct elements){comparands, comparand_count},
                     (struct elements){results, result_count}, CALL(context), transmit_flags(fid));
}

static ssize_t compare_described(struct fid_ep *fid, const struct fi_msg_atomic *message,
                                 const struct fi_ioc *comparands,
                                 UNUSED void **comparand_descriptors, size_t comparand_count,
                                 struct fi_ioc *results, UNUSED void **result_descriptors,
                                 size_t result_count, uint64_t flags)
{
    return start(fid, message, (struct elements){comparands, comparand_count},
                 (struct elements){results, result_count}, flags);
}

static int most_elements(enum fi_datatype datatype, enum fi_op op, uint64_t form, size_t *count)
{
    struct fi_atomic_attr attr;
    const int result = query(datatype, op, form, &attr);
    if (result == 0)
        *count = attr.count;
    return result;
}

static int can_update(UNUSED struct fid_ep *fid, enum fi_datatype datatype, enum fi_op op,
                      size_t *count)
{
    return most_elements(datatype, op, 0, count);
}

static int can_fetch(UNUSED struct fid_ep *fid, enum fi_datatype datatype, enum fi_op op,
                     size_t *count)
{
    return most_elements(datatype, op, FI_FETCH_ATOMIC, count);
}

static int can_compare(UNUSED struct fid_ep *fid, enum fi_datatype datatype, enum fi_op op,
                       size_t *count)
{
    return most_elements(datatype, op, FI_COMPARE_ATOMIC, count);
}

struct fi_ops_atomic atomic_ops = {.size = sizeof atomic_ops,
                                   .write = update_whole,
                                   .writev = update_pieces,
                                   .writemsg = update_described,
                                   .inject = inject,
                                   .readwrite = fetch_whole,
                                   .readwritev = fetch_pieces,
                                   .readwritemsg = fetch_described,
                                   .compwrite = compare_whole,
                                   .compwritev = compare_pieces,
                                   .compwritemsg = compare_described,
                                   .writevalid = can_update,
                                   .readwritevalid = can_fetch,
                                   .compwritevalid = can_compare};
