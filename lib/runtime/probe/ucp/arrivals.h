/*
 * In strict mode an active message's handler is given copies, which lose their meaning at the very
 * moment at which UCP could use its own memory again. The caller holds the worker.
 */
#ifndef RL_PROBE_UCP_ARRIVALS_H
#define RL_PROBE_UCP_ARRIVALS_H

#include "probe/ucp/objects.h"

#pragma GCC visibility push(hidden)

struct rl_ucp_arrival {
    const void *header;
    size_t header_bytes;
    void *data;
    size_t bytes;
    bool is_remote; /* by rendezvous, so `data` only says where it is */
    bool may_be_kept;
    struct rl_ucp_copy *header_copy, *data_copy; /* may be NULL */
};

/* Around the handler, which is at `site`. The first points `header` and `data` at the copies. */
void rl_ucp_copy_arrival(struct rl_ucp_worker *worker, struct rl_ucp_arrival *arrival);
void rl_ucp_end_arrival(struct rl_ucp_worker *worker, const struct rl_ucp_arrival *arrival,
                        ucs_status_t status, uint32_t site);

/* The current call gives a message's data back. Returns UCP's own address for it. */
void *rl_ucp_release_data(struct rl_ucp_worker *worker, void *data);

#pragma GCC visibility pop

#endif
