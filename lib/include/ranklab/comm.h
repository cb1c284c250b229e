/*
 * One small interface to messages and remote memory, with a back end for each API. The reference
 * algorithms are written against it. A comm and all that is made from it belong to one thread.
 *
 * The same few ideas go by other names in each API. lib/reference/comm has them side by side:
 *
 *     here        MPI               UCP                     libfabric
 *     comm        communicator      worker and endpoints    endpoint and address vector
 *     request     MPI_Request       request                 context, and its completion
 *     region      window            mapped memory and keys  registered memory and keys
 *     rl_flush    MPI_Win_flush     ucp_ep_flush_nbx        await FI_DELIVERY_COMPLETE
 *     rl_progress any call to poll  ucp_worker_progress     fi_cq_read
 *
 * A call is collective if every rank must make it, and in the same order among such calls.
 */
#ifndef RANKLAB_COMM_H
#define RANKLAB_COMM_H

#include <ranklab/status.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rl_backend rl_backend;
typedef struct rl_comm rl_comm;
typedef struct rl_region rl_region;
typedef struct rl_request rl_request;

extern const rl_backend rl_backend_mpi;
extern const rl_backend rl_backend_ucp; /* in libranklab-ucp */
extern const rl_backend rl_backend_ofi; /* in libranklab-ofi */

/* Opening, closing and the barrier are collective. */
rl_status rl_comm_open(const rl_backend *backend, rl_comm **comm);
void rl_comm_close(rl_comm *comm);
int rl_comm_rank(const rl_comm *comm);
int rl_comm_size(const rl_comm *comm);
rl_status rl_comm_barrier(rl_comm *comm);

/* The limits that every back end supports. */
enum {
    RL_MAX_TAG = 32767,
    RL_MAX_TRANSFER = 0x7fffffff
};

/*
 * Each of these starts a transfer. With a `request` it returns at once, and the buffer is in use
 * until rl_wait. With NULL it returns when the buffer is free again, or filled. A receive takes the
 * earliest message with just that sender and tag: there are no wildcards. A send may wait for its
 * receive, so two ranks that both send with NULL before they receive can deadlock. A put that is
 * complete may not have landed yet: see rl_flush. Offsets count bytes from the start of `peer`'s
 * part of the region.
 */
rl_status rl_send(rl_comm *comm, int peer, int tag, const void *data, size_t bytes,
                  rl_request **request);
rl_status rl_recv(rl_comm *comm, int peer, int tag, void *data, size_t bytes, rl_request **request);
rl_status rl_put(rl_region *region, int peer, size_t offset, const void *data, size_t bytes,
                 rl_request **request);
rl_status rl_get(rl_region *region, int peer, size_t offset, void *data, size_t bytes,
                 rl_request **request);

/* Waits for a request and frees it. NULL stands for one that has already completed. */
rl_status rl_wait(rl_comm *comm, rl_request *request);

/* Collective. Each rank offers `bytes` zeroed bytes, and the sizes may differ. */
rl_status rl_region_create(rl_comm *comm, size_t bytes, rl_region **region);
void rl_region_destroy(rl_region *region);
void *rl_region_base(const rl_region *region);

/* Returns once this rank's earlier puts to `peer` have landed. */
rl_status rl_flush(rl_region *region, int peer);

/* This rank's earlier puts to `peer` land before its later ones. It may not wait for them. */
rl_status rl_fence(rl_region *region, int peer);

/* Where plain loads and stores reach `peer`'s part of the region, or NULL if they cannot. */
void *rl_region_pointer(const rl_region *region, int peer);

/* Lets transfers move, others' too. A loop that watches memory for a change must call it. */
void rl_progress(rl_comm *comm);

/* Collective. After it, every earlier put and local store is visible to every rank. */
rl_status rl_region_sync(rl_region *region);

typedef enum rl_atomic_op {
    RL_ATOMIC_ADD,
    RL_ATOMIC_AND,
    RL_ATOMIC_OR,
    RL_ATOMIC_XOR,
    RL_ATOMIC_SWAP,
} rl_atomic_op;

/*
 * On the 64-bit word at `offset`, a multiple of 8. `old` may be NULL. Complete on return. On MPI,
 * ranks that reach one word at once must use one operation; a compare-and-swap goes with a swap.
 */
rl_status rl_atomic(rl_region *region, int peer, size_t offset, rl_atomic_op op, uint64_t operand,
                    uint64_t *old);
rl_status rl_compare_swap(rl_region *region, int peer, size_t offset, uint64_t expected,
                          uint64_t desired, uint64_t *old);

#endif
