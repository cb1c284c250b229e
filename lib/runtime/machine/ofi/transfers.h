/* What all the forms of the data calls come down to. */
#ifndef RL_MACHINE_OFI_TRANSFERS_H
#define RL_MACHINE_OFI_TRANSFERS_H

#include "machine/ofi/objects.h"

#include <rdma/fi_rma.h>

#pragma GCC visibility push(hidden)

/* The inject calls have no entry. This is one of the bits that libfabric leaves to providers. */
#define NO_ENTRY (UINT64_C(1) << 60)
#define INJECTED (FI_INJECT | NO_ENTRY)

static inline uint64_t transmit_flags(const struct fid_ep *fid)
{
    return ((const struct endpoint *)fid)->transmit.default_flags;
}

static inline uint64_t receive_flags(const struct fid_ep *fid)
{
    return ((const struct endpoint *)fid)->receive.default_flags;
}

/* transfers.c -------------------------------------------------------------------------------- */

struct pieces {
    const struct iovec *each;
    size_t count;
};

size_t size_of(struct pieces pieces);
struct pieces copy_of(struct pieces pieces); /* of the list, not of the bytes */
char *gather(struct pieces pieces);
void scatter(struct pieces pieces, const char *bytes, size_t size);

/* Sets the id of a transmit's target. Returns 0, or what the call must. */
ssize_t find_target(struct endpoint *endpoint, fi_addr_t address, uint64_t flags, size_t bytes,
                    uint64_t *id);

fi_addr_t source_for(const struct endpoint *endpoint, uint64_t sender);

/* Counts an operation that had these flags, and gives it an entry if it is to have one. */
void report(struct endpoint *endpoint, enum counted kind, uint64_t flags,
            struct completion completion);

/* sends.c and receives.c. `kind` is FI_MSG or FI_TAGGED. ------------------------------------- */

static inline uint64_t channel_of(uint64_t kind, uint64_t endpoint)
{
    return name_in(kind == FI_TAGGED ? TAGGED_CHANNEL : PLAIN_CHANNEL, endpoint);
}

ssize_t start_send(struct fid_ep *fid, uint64_t kind, const struct fi_msg_tagged *message,
                   uint64_t flags);
ssize_t start_receive(struct fid_ep *fid, uint64_t kind, const struct fi_msg_tagged *message,
                      uint64_t flags);
ssize_t cancel_receive(struct fid *fid, void *context);

/* accesses.c --------------------------------------------------------------------------------- */

struct access {
    uint64_t kind; /* FI_RMA or FI_ATOMIC, with FI_READ if it has results, and otherwise FI_WRITE */
    uint64_t flags;
    fi_addr_t address;
    struct pieces operands, comparands, results;
    const struct fi_rma_iov *targets;
    size_t target_count;
    void *context;
    uint64_t data;
    enum fi_datatype datatype;
    enum fi_op op;
    size_t element_bytes;
    size_t most_elements; /* in one of the carrier's atomics */
};

ssize_t start_access(struct fid_ep *fid, struct access access);

#pragma GCC visibility pop

#endif
