/*
 * One non-blocking operation, from its call to its completion. A wrapper begins one, calls UCP
 * with `op->param`, in which the probe has put its own callback, and hands in what came back:
 *
 *     struct rl_ucp_op *op = rl_ucp_begin_on(endpoint, RL_OP_SEND, param);
 *     return rl_ucp_issued(op, rl_ucp.stream_send_nbx(handle, buffer, count, &op->param));
 *
 * The worker is locked throughout.
 */
#ifndef RL_PROBE_UCP_OPERATIONS_H
#define RL_PROBE_UCP_OPERATIONS_H

#include "probe/core/lent_buffers.h"
#include "probe/ucp/objects.h"

#pragma GCC visibility push(hidden)

/* Which of the forms in ucp_request_param_t.cb its callback has. */
enum rl_ucp_shape {
    RL_UCP_PLAIN,
    RL_UCP_TAGGED,
    RL_UCP_SIZED
};

struct rl_ucp_op {
    ucp_request_param_t param;
    struct rl_pending pending;
    struct rl_ucp_worker *worker;
    struct rl_ucp_endpoint *endpoint; /* may be NULL */
    struct rl_ucp_request *request;   /* NULL until the program has been given one */
    struct rl_ucp_op *next;
    void *real; /* UCP's request, if it made one and still has it */

    /* What the program asked for. */
    uint32_t fields;
    __typeof__(((ucp_request_param_t *)NULL)->cb) callback;
    void *user_data;
    size_t *length; /* for a receive that completes at once; may be NULL */
    enum rl_ucp_shape shape;

    bool shown;    /* it is in the trace */
    bool arrived;  /* UCP is done with it */
    bool deferred; /* in strict mode the program learns of that only from a later progress */
    ucs_status_t status;
    ucp_tag_recv_info_t info;

    /* The rest is for strict mode, and is all zeros between operations. */
    struct rl_ucp_checks {
        struct rl_lent_buffer payload;
        struct rl_lent_buffer extra; /* an atomic's operand, or an active message's header */
        uint64_t digest;             /* of what a send carries */
        uint64_t access; /* the id of a read, or of the latest access that a flush covers */
        _Atomic uint32_t *receive_count; /* a send is complete once this differs from `taken` */
        uint32_t taken;
        unsigned parts;          /* flushes of single endpoints, for which a flush still waits */
        ucs_status_t part_error; /* of one of those */
    } checks;
};

/* A request as the program holds it: UCP's own, or in strict mode one of the probe's. */
struct rl_ucp_request {
    struct rl_ucp_object object; /* alive until the program frees it */
    struct rl_ucp_worker *worker;
    struct rl_ucp_op *op; /* NULL once it is complete */
    bool is_ours;
    ucs_status_t status; /* these two only if it is ours */
    ucp_tag_recv_info_t info;
    struct rl_range unfilled; /* by a stream receive, whose length the program has not asked for */
    struct rl_ucp_request *next_spare;
};

extern struct rl_handles rl_ucp_requests;

struct rl_ucp_op *rl_ucp_begin(struct rl_ucp_worker *worker, enum rl_op_kind kind,
                               enum rl_ucp_shape shape, const ucp_request_param_t *param);

static inline struct rl_ucp_op *rl_ucp_begin_on(struct rl_ucp_endpoint *endpoint,
                                                enum rl_op_kind kind,
                                                const ucp_request_param_t *param)
{
    struct rl_ucp_op *op = rl_ucp_begin(endpoint->worker, kind, RL_UCP_PLAIN, param);
    op->endpoint = endpoint;
    op->pending.op.peer = endpoint->peer;
    return op;
}

/* Returns what the program gets. */
ucs_status_ptr_t rl_ucp_issued(struct rl_ucp_op *op, ucs_status_ptr_t result);

/* For fast_path.h: the part of rl_ucp_begin that must come before UCP's call, and all the rest. */
void rl_ucp_intercept(struct rl_ucp_op *op, enum rl_ucp_shape shape,
                      const ucp_request_param_t *param);
ucs_status_ptr_t rl_ucp_issued_late(struct rl_ucp_op *op, struct rl_ucp_endpoint *endpoint,
                                    const ucp_request_param_t *param, ucs_status_ptr_t result);

/* Ends an operation that has arrived and has no request, and returns what its call does. */
ucs_status_ptr_t rl_ucp_complete_at_once(struct rl_ucp_op *op);

/* Records the start of an operation, and ties it to the request at `address`. */
void rl_ucp_hand_out(struct rl_ucp_op *op, void *address, bool is_ours);

/* Ends an operation that has arrived and has a request, and calls the program back. */
void rl_ucp_complete(struct rl_ucp_op *op);

/* Ends an operation that never will arrive. */
void rl_ucp_abandon(struct rl_ucp_op *op);

/* The bytes in `count` items. The room in a generic datatype that is not being sent counts as 0. */
uint64_t rl_ucp_payload(const ucp_request_param_t *param, const void *buffer, size_t count,
                        bool sent);

static inline ucp_datatype_t rl_ucp_class_of(const struct rl_ucp_op *op)
{
    return op->fields & UCP_OP_ATTR_FIELD_DATATYPE ? op->param.datatype & UCP_DATATYPE_CLASS_MASK
                                                   : UCP_DATATYPE_CONTIG;
}

/* Progress, as ucp_worker_progress does it. */
unsigned rl_ucp_progress(struct rl_ucp_worker *worker);

/* For the older calls, which keep their requests to themselves. */
ucs_status_t rl_ucp_await(ucs_status_ptr_t result);
ucs_status_t rl_ucp_forget(ucs_status_ptr_t result);

void rl_ucp_check_requests_left(const struct rl_ucp_worker *worker);
void rl_ucp_end_requests(struct rl_ucp_worker *worker);

/* The rest is for strict mode. buffers.c: ---------------------------------------------------- */

/* Whether the probe may touch the worker's buffers, and will hear of the end before the program. */
bool rl_ucp_watches_buffers(const struct rl_ucp_op *op);

/* The operation reads `count` items of its datatype, which must not change until it is complete. */
void rl_ucp_reads(struct rl_ucp_op *op, const void *buffer, size_t count);
void rl_ucp_also_reads(struct rl_ucp_op *op, const void *buffer, size_t bytes, const char *noun);

/* Its data is to land in `buffer` on completion. Returns what UCP should fill meanwhile. */
void *rl_ucp_fills(struct rl_ucp_op *op, void *buffer, size_t count);

/* Gives the buffers back to the program, from an operation that has arrived or that never will. */
void rl_ucp_return_buffers(struct rl_ucp_op *op);
void rl_ucp_drop_buffers(struct rl_ucp_op *op);

/* ordering.c: -------------------------------------------------------------------------------- */

/* Each comes just before the record that it is named for. */
void rl_ucp_order_start(const struct rl_ucp_op *op);
void rl_ucp_order_finish(const struct rl_ucp_op *op);

/* deferred.c: -------------------------------------------------------------------------------- */

void rl_ucp_begin_deferring(struct rl_ucp_worker *worker);
void rl_ucp_end_deferring(struct rl_ucp_worker *worker);

/* Whether the current call is the first from its line, or the third, and so on. */
bool rl_ucp_is_odd_turn(const struct rl_ucp_worker *worker);

ucs_status_ptr_t rl_ucp_defer(struct rl_ucp_op *op);

/* Completes what has arrived, and returns how many that was. */
unsigned rl_ucp_deliver(struct rl_ucp_worker *worker);

/* Whether the probe is keeping a completion back, of which UCP will give no further sign. */
bool rl_ucp_owes_completion(const struct rl_ucp_worker *worker);

/* Takes back a request of the probe's own that is both complete and freed. */
void rl_ucp_recycle(struct rl_ucp_request *request);

#pragma GCC visibility pop

#endif
