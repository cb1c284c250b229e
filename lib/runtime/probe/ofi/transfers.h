/* Every call that moves data is described in one form, and then checked and recorded in one way. */
#ifndef RL_PROBE_OFI_TRANSFERS_H
#define RL_PROBE_OFI_TRANSFERS_H

#include "probe/ofi/objects.h"

#pragma GCC visibility push(hidden)

/* Laid out as both struct iovec and struct fi_ioc. */
struct __attribute__((may_alias)) piece {
    const void *base;
    size_t count;
};

/* Laid out as both struct fi_rma_iov and struct fi_rma_ioc. */
struct __attribute__((may_alias)) target {
    uint64_t address;
    size_t count;
    uint64_t key;
};

struct pieces {
    const struct piece *list;
    size_t count;
};

#define ONE(base, count) ((struct pieces){&(struct piece){base, count}, 1})
#define MANY(list, count) ((struct pieces){(const struct piece *)(list), count})
#define BASE(pieces) ((void *)(pieces).list->base)
#define LIST(pieces) ((void *)(pieces).list)

enum form {
    USES_DEFAULT_FLAGS,
    GIVES_FLAGS, /* a call that ends in msg */
    INJECTS,     /* it never has a completion */
};

/* The provider must be given `data`, `result` and `context` as begin_transfer leaves them. */
struct transfer {
    struct endpoint *endpoint;
    enum rl_op_kind kind;
    enum form form;
    uint64_t feature; /* FI_MSG, FI_TAGGED, FI_RMA or FI_ATOMIC */
    fi_addr_t address;
    void *context;
    uint64_t flags;
    struct pieces data;   /* which the provider reads */
    struct pieces result; /* which it fills */
    uint64_t tag;
    uint64_t ignore;
    const struct target *targets;
    uint32_t target_count;
    uint32_t element_bytes; /* 0 where counts are of bytes */
    bool is_described;      /* the call gives a descriptor for its first buffer */
    bool only_reads;        /* an atomic that ignores its data */
};

/* Starts a message's initialiser. With a field left out, gcc would clear the whole, and slowly. */
#pragma GCC diagnostic ignored "-Woverride-init"
#define BLANK                                                                       \
    .form = USES_DEFAULT_FLAGS, .context = NULL, .flags = 0, .data = {NULL, 0},     \
    .result = {NULL, 0}, .tag = 0, .ignore = 0, .targets = NULL, .target_count = 0, \
    .element_bytes = 0, .is_described = false, .only_reads = false

/* A one-sided transfer's target: at one place, or as a struct fi_msg_rma or fi_msg_atomic says. */
#define AT(place, region_key) \
    .targets = &(struct target){.address = (place), .key = (region_key)}, .target_count = 1
#define AS_IN(msg, given_flags)                                             \
    .form = GIVES_FLAGS, .flags = (given_flags), .context = (msg)->context, \
    .targets = (const struct target *)(msg)->rma_iov,                       \
    .target_count = (uint32_t)(msg)->rma_iov_count

#define DESCRIBED(descriptor) .is_described = (descriptor) != NULL
#define DESCRIBED_LIST(list, count) \
    .is_described = (list) != NULL && (count) > 0 && (list)[0] != NULL

/* What the probe works out about a transfer. */
struct attempt {
    uint32_t site;
    bool target_counts; /* the target has a counter that will show this write */
    const void *buffer; /* the program's first */
    uint64_t bytes;
    uint64_t offset; /* in the target's region */
    struct peer *peer;
    struct operation *operation; /* NULL if no completion will be followed */
};

/* Makes `call` unless strict mode turns it away. */
#define RELAY(transfer, name, call) RELAY_FROM(transfer, SITE(name), call)
#define RELAY_FROM(transfer, known_site, call)                        \
    __extension__({                                                   \
        struct attempt attempt_ = {.site = (known_site)};             \
        begin_transfer(&(transfer), &attempt_)                        \
            ? end_transfer(&(transfer), &attempt_, IN_PROVIDER(call)) \
            : -FI_EAGAIN;                                             \
    })

bool begin_transfer(struct transfer *transfer, struct attempt *attempt);
ssize_t end_transfer(const struct transfer *transfer, struct attempt *attempt, ssize_t result);

static inline uint64_t bytes_in(const struct transfer *transfer, size_t count)
{
    return transfer->element_bytes != 0 ? count * transfer->element_bytes : count;
}

static inline struct direction *direction_of(const struct transfer *transfer)
{
    return transfer->kind == RL_OP_RECV ? &transfer->endpoint->receive
                                        : &transfer->endpoint->transmit;
}

static inline bool names_peer(const struct endpoint *endpoint, enum rl_op_kind kind,
                              fi_addr_t address)
{
    return kind != RL_OP_RECV || ((endpoint->caps & FI_DIRECTED_RECV) && address != FI_ADDR_UNSPEC);
}

static inline uint64_t channel_for(uint64_t feature)
{
    if (feature == FI_MSG)
        return RL_CHANNEL_OFI_MESSAGE;
    return feature == FI_TAGGED ? RL_CHANNEL_OFI_TAG : RL_CHANNEL_UNKNOWN;
}

static inline uint32_t form_bit(uint64_t feature, enum rl_op_kind kind, enum form form)
{
    /* Receive, inject and send each have a bit; those of tagged messages come next. */
    const int first = feature == FI_TAGGED ? 3 : 0;
    if (kind == RL_OP_RECV)
        return 1U << first;
    if (form == INJECTS)
        return 2U << first;
    return 4U << first;
}

/*
 * A transfer whose completion has not been read. The provider gets this as the context, because
 * the program's own may be NULL or the same for many.
 */
struct operation {
    struct fi_context2 for_provider;
    struct rl_pending pending;
    struct queue *queue;       /* NULL while the record is free */
    struct endpoint *endpoint; /* NULL once that has closed */
    void *context;
    struct buffer_uses *uses;
    struct peer *peer;
    uint64_t proves;   /* its completion shows that this many writes to the peer have landed */
    bool is_confirmed; /* it is a write, and its completion shows that it has landed */
    bool is_cancelled;
    struct operation *next_free;
};

/* operations.c. The caller holds the lock. */
struct operation *new_operation(struct endpoint *endpoint, enum rl_op_kind kind, void *context);
extern size_t operation_count;
void free_operation(struct operation *operation);
struct operation *operation_at(void *context); /* NULL if the context is not the probe's */
struct operation *next_operation(struct operation *after);
#define EACH_OPERATION(name) \
    for (struct operation *name = NULL; (name = next_operation(name)) != NULL;)
void complete(struct operation *operation, uint32_t site, uint64_t bytes, uint64_t tag);
void fail(struct operation *operation, uint32_t site, const struct fi_cq_err_entry *error);
void abandon_operations(const struct endpoint *endpoint);

/* rules.c and remote.c: each stops the rank if the transfer is at fault. */
void check_transfer(const struct transfer *transfer, const struct attempt *attempt);
void check_remote_access(const struct transfer *transfer, struct attempt *attempt, int rank);

/* What a region's entry in the directory says, besides enum rl_access. */
enum region_trait {
    BY_VIRTUAL_ADDRESS = 1 << 8,
    COUNTS_WRITES = 1 << 9,
    HAS_UNKNOWN_START = 1 << 10,
};

/* buffer_use.c: in strict mode, watches a transfer's buffers and context until it is complete. */
struct buffer_uses *begin_buffer_uses(struct transfer *transfer, const struct operation *operation,
                                      uint32_t site);
void end_buffer_uses(struct buffer_uses *uses, uint64_t filled, uint32_t site);
/* For an operation that will never complete. */
void abandon_buffer_uses(struct buffer_uses *uses, uint32_t site);
void free_buffer_uses(struct buffer_uses *uses);
void *original_of(const struct buffer_uses *uses, void *address); /* of what may be a copy */

/* landing.c: what the program can know of its writes. */
void note_ordering(const struct transfer *transfer, const struct attempt *attempt);
void note_send(const struct endpoint *endpoint, struct peer *peer);
void note_landing(const struct operation *operation);
void note_empty_read(void);
void end_writes(const struct endpoint *endpoint);

/* refusals.c: calls that returned -FI_EAGAIN and have not been made again. */
bool should_refuse(const struct transfer *transfer, const struct attempt *attempt);
void note_answer(const struct transfer *transfer, const struct attempt *attempt, ssize_t result);
void report_refusals(const struct endpoint *endpoint, enum rl_severity severity); /* NULL for all */
extern _Atomic size_t refusal_count;
extern _Atomic unsigned timed_waits; /* threads that wait with a time limit, and may then retry */

/* errors.c */
ssize_t read_error(struct fid_cq *cq, struct fi_cq_err_entry *entry, uint64_t flags);
void note_error_waiting(struct queue *queue, uint32_t site);
void report_unread_error(struct object *queue);

#pragma GCC visibility pop

#endif
