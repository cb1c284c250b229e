/* The real library's part: it moves bytes between two processes, while modelled time stands still.
 */
#ifndef RL_MACHINE_OFI_CARRIER_H
#define RL_MACHINE_OFI_CARRIER_H

#include "machine/ofi/objects.h"

#include <rdma/fi_rma.h>

#pragma GCC visibility push(hidden)

/* A message in its receiver's memory, where its address is its label. */
struct carried_message {
    uint64_t sender; /* an endpoint's id */
    uint64_t flags;  /* FI_REMOTE_CQ_DATA or 0 */
    uint64_t data;
    size_t size;
    char bytes[];
};

/* These two open what is not open yet. */
struct fid_domain *carrier_domain(void);
struct fid_ep *carrier(void);

bool carrier_takes_addresses(void);

/* Returns its label, or 0 if that process has gone. The receiver frees it. */
uint64_t send_really(int process, const struct carried_message *head, const void *bytes);

/*
 * Calls `issue` until the carrier takes it, and waits until it is complete. That must start one
 * operation with this address and context. Returns 0 or a positive error.
 */
typedef ssize_t real_operation(const void *argument, fi_addr_t address, void *context);
int perform_really(int process, real_operation *issue, const void *argument);

void close_carrier(void);

#pragma GCC visibility pop

#endif
