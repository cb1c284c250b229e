/* An operation, from its call until the program hears of its end in ucp_worker_progress. */
#ifndef RL_MACHINE_UCP_OPERATIONS_H
#define RL_MACHINE_UCP_OPERATIONS_H

#include "machine/ucp/objects.h"

#pragma GCC visibility push(hidden)

/* buffers.c. A buffer of any datatype, as `size` bytes in a row. */
struct buffer {
    char *bytes;
    size_t size;
    void *address; /* these three are what the program gave */
    size_t count;
    ucp_datatype_t datatype;
    void *state; /* of a generic datatype */
};

struct buffer buffer_to_read(const ucp_request_param_t *param, const void *address, size_t count);
struct buffer buffer_to_fill(const ucp_request_param_t *param, void *address, size_t count);

/* Its first `filled` bytes reach the program's own memory. */
void release_buffer(struct buffer *buffer, size_t filled);

/* operations.c ------------------------------------------------------------------------------- */

/* Which of the forms in ucp_request_param_t.cb its callback has. */
enum shape {
    PLAIN,
    TAGGED,
    SIZED
};

struct operation {
    struct rl_activity activity;
    TAILQ_ENTRY(operation) in_queue;
    struct worker *worker;
    struct endpoint *endpoint; /* may be NULL */
    struct request *request;   /* NULL if the program has been told that it is complete */
    ucp_request_param_t param;
    enum shape shape;
    struct buffer buffer;
    ucs_status_t status;
    ucp_tag_recv_info_t info; /* its length is what has been filled */

    /* An access's place among its worker's. A flush waits for `awaited` of those up to there. */
    uint64_t serial;
    size_t awaited;
    struct remote {
        struct key *key;
        uint64_t address;
        ucp_atomic_op_t opcode;
    } remote;
};

struct operation *begin(struct worker *worker, enum shape shape, const ucp_request_param_t *param);
struct operation *begin_on(struct endpoint *endpoint, enum shape shape,
                           const ucp_request_param_t *param);

/* Each of these two gives what the call returns: for one that is under way, or that is over. */
ucs_status_ptr_t under_way(struct operation *op);
ucs_status_ptr_t over_at_once(struct operation *op);

void complete(struct operation *op, ucs_status_t status);

/* Tells the program of those that are complete, and returns how many they were. */
unsigned deliver_completions(struct worker *worker);

void free_requests(struct context *context);

static inline bool must_be_immediate(const ucp_request_param_t *param)
{
    return param->op_attr_mask & UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL;
}

static inline bool is_eager(uint64_t bytes)
{
    return bytes <= rl_own_plan->machine.network.eager_limit;
}

/* tagged.c. Sends the buffer, then the header, as a message of which the rest is filled in. */
ucs_status_ptr_t send_message(struct endpoint *endpoint, struct rl_sim_message message,
                              ucp_dt_iov_t header, const void *address, size_t count,
                              const ucp_request_param_t *param);

/* flushes.c */
void count_access(struct operation *op);
void end_access(const struct operation *op);
ucs_status_ptr_t flush(struct worker *worker, struct endpoint *endpoint,
                       const ucp_request_param_t *param);

#pragma GCC visibility pop

#endif
