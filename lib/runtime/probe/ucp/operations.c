#include "probe/ucp/operations.h"

#include <inttypes.h>

struct rl_handles rl_ucp_requests;

static void arrive(struct rl_ucp_op *op, ucs_status_t status)
{
    op->arrived = true;
    op->status = status;
    if (op->worker->strict && op->shape == RL_UCP_TAGGED && status != UCS_ERR_CANCELED)
        rl_count_receive(op->info.sender_tag);
    if (op->request == NULL)
        return; /* its call has not returned yet */
    if (op->deferred) {
        rl_ucp.request_free(op->real);
        op->real = NULL;
    } else {
        rl_ucp_complete(op);
    }
}

static void on_plain(void *request, ucs_status_t status, void *op)
{
    (void)request;
    arrive(op, status);
}

__attribute__((flatten)) static void on_tagged(void *request, ucs_status_t status,
                                               const ucp_tag_recv_info_t *info, void *op)
{
    (void)request;
    ((struct rl_ucp_op *)op)->info = *info;
    arrive(op, status);
}

static void on_sized(void *request, ucs_status_t status, size_t length, void *op)
{
    (void)request;
    ((struct rl_ucp_op *)op)->info.length = length;
    arrive(op, status);
}

/*
 * A request that the program supplies, or a demand for an answer at once, leaves no room to defer.
 */
static bool may_defer(const struct rl_ucp_worker *worker, uint32_t fields)
{
    return worker->strict &&
           !(fields & (UCP_OP_ATTR_FIELD_REQUEST | UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL));
}

void rl_ucp_intercept(struct rl_ucp_op *op, enum rl_ucp_shape shape,
                      const ucp_request_param_t *param)
{
    op->param = *param;
    op->param.op_attr_mask |= UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA;
    op->param.user_data = op;
    if (shape == RL_UCP_PLAIN) {
        op->param.cb.send = on_plain;
    } else if (shape == RL_UCP_SIZED) {
        op->param.cb.recv_stream = on_sized;
    } else {
        /* UCX 1.13 tells nothing of a tagged receive that completes at once. */
        op->param.op_attr_mask |= UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
        op->param.op_attr_mask &= ~(uint32_t)UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL;
        op->param.cb.recv = on_tagged;
    }
}

static void set_up(struct rl_ucp_op *op, struct rl_ucp_worker *worker, enum rl_ucp_shape shape,
                   const ucp_request_param_t *param)
{
    worker->spins = 0; /* a rank that polls its own memory never finds work in its worker */
    op->worker = worker;
    op->endpoint = NULL;
    op->request = NULL;
    op->fields = param->op_attr_mask;
    op->callback = param->cb;
    op->user_data = op->fields & UCP_OP_ATTR_FIELD_USER_DATA ? param->user_data : NULL;
    op->length = NULL;
    op->shape = shape;
    op->arrived = false;
    op->deferred = may_defer(worker, op->fields);
}

struct rl_ucp_op *rl_ucp_begin(struct rl_ucp_worker *worker, enum rl_op_kind kind,
                               enum rl_ucp_shape shape, const ucp_request_param_t *param)
{
    if (param == NULL)
        REFUSE("invalid-argument", "For no options, pass the address of one that is all zeros.",
               "the ucp_request_param_t is NULL");
    struct rl_ucp_op *op =
        worker->spare_ops != NULL ? worker->spare_ops : rl_probe_memory(sizeof *op);
    worker->spare_ops = op->next;
    op->pending.op = (struct rl_op){.api = RL_API_UCP,
                                    .kind = kind,
                                    .peer = RL_PEER_NONE,
                                    .flags = worker->object.nested ? RL_OP_NESTED : 0};
    rl_ucp_intercept(op, shape, param);
    set_up(op, worker, shape, param);
    return op;
}

/* A receive's data has come only after its send, and a read's before its completion. */
__attribute__((noinline)) static void check_before_finish(struct rl_ucp_op *op)
{
    if (op->pending.op.kind != RL_OP_RECV)
        rl_ucp_return_buffers(op);
    if (op->status == UCS_OK)
        rl_ucp_order_finish(op);
}

__attribute__((noinline)) static void check_after_finish(struct rl_ucp_op *op)
{
    if (op->pending.op.kind == RL_OP_RECV)
        rl_ucp_return_buffers(op);
    op->checks = (struct rl_ucp_checks){0};
}

static void retire(struct rl_ucp_op *op)
{
    if (op->worker->strict)
        check_after_finish(op);
    op->next = op->worker->spare_ops;
    op->worker->spare_ops = op;
}

static void refuse_truncation(const struct rl_ucp_op *op, uint32_t site)
{
    rl_refuse(site, "truncation",
              "A receive's count, in bytes unless it has a datatype, must cover the whole message. "
              "ucp_tag_probe_nb tells a message's length before you receive it.",
              "a message of %zu bytes arrives for a receive with room for %" PRIu64,
              op->info.length, op->pending.op.bytes);
}

/* Corrects the record to what happened. */
static void settle(struct rl_ucp_op *op, uint32_t site)
{
    struct rl_op *record = &op->pending.op;
    if (op->deferred && op->status == UCS_OK)
        op->status = op->checks.part_error;
    if (op->status == UCS_ERR_MESSAGE_TRUNCATED && !op->worker->object.nested)
        refuse_truncation(op, site);
    if (op->status != UCS_OK) {
        record->flags |= RL_OP_WITHDRAWN;
    } else if (op->shape != RL_UCP_PLAIN) {
        record->bytes = op->info.length;
        record->tag = op->shape == RL_UCP_TAGGED ? op->info.sender_tag : record->tag;
    }
    if (op->worker->strict)
        check_before_finish(op);
}

ucs_status_ptr_t rl_ucp_complete_at_once(struct rl_ucp_op *op)
{
    settle(op, rl_ucp_self.site);
    if (op->shape == RL_UCP_TAGGED && (op->fields & UCP_OP_ATTR_FIELD_RECV_INFO))
        *op->param.recv_info.tag_info = op->info;
    if (op->length != NULL && op->status == UCS_OK)
        *op->length = op->info.length;
    if (op->worker->strict && op->status == UCS_OK)
        rl_ucp_order_start(op);
    if (rl_ucp_is_shown(op->worker->object.nested))
        rl_note_call(rl_ucp_self.site, op->status == UCS_OK ? &op->pending : NULL, true);
    retire(op);
    return UCS_STATUS_PTR(op->status);
}

void rl_ucp_hand_out(struct rl_ucp_op *op, void *address, bool is_ours)
{
    /* Nobody frees a request that the program supplied, so it cannot leak. */
    const bool unjudged = op->worker->object.nested || (op->fields & UCP_OP_ATTR_FIELD_REQUEST);
    struct rl_ucp_request *request =
        rl_ucp_born(&rl_ucp_requests, address, sizeof *request, unjudged);
    request->worker = op->worker;
    request->op = op;
    request->is_ours = is_ours;
    request->status = UCS_INPROGRESS;
    op->request = request;
    op->shown = rl_ucp_is_shown(op->worker->object.nested);
    if (op->worker->strict) {
        request->unfilled = (struct rl_range){0};
        rl_ucp_order_start(op);
    }
    if (op->shown)
        rl_note_call(rl_ucp_self.site, &op->pending, false);
}

static void call_back(const struct rl_ucp_op *op, void *address)
{
    /* The callback may start an operation, which then takes over this one's memory. */
    const ucp_tag_recv_info_t info = op->info;
    CALL_BACK(op->worker);
    if (op->shape == RL_UCP_PLAIN)
        op->callback.send(address, op->status, op->user_data);
    else if (op->shape == RL_UCP_TAGGED)
        op->callback.recv(address, op->status, &info, op->user_data);
    else
        op->callback.recv_stream(address, op->status, info.length, op->user_data);
}

void rl_ucp_complete(struct rl_ucp_op *op)
{
    struct rl_ucp_request *request = op->request;
    void *address = (void *)request->object.handle.address;
    const bool was_freed = !request->object.alive;
    settle(op, request->object.made);
    if (op->shown)
        rl_note_finish(rl_ucp_self.site, &op->pending);
    retire(op);
    request->op = NULL;
    request->info = op->info;
    request->status = op->status;
    if ((op->fields & UCP_OP_ATTR_FIELD_CALLBACK) && op->callback.send != NULL)
        call_back(op, address);
    if (was_freed && request->is_ours)
        rl_ucp_recycle(request);
    else if (was_freed)
        rl_ucp.request_free(address);
}

void rl_ucp_abandon(struct rl_ucp_op *op)
{
    if (op->pending.op.kind == RL_OP_RECV)
        op->pending.op.flags |= RL_OP_WITHDRAWN;
    if (op->shown)
        rl_note_finish(rl_ucp_self.site, &op->pending);
    /* This also stops UCP from calling back. */
    if (op->real != NULL && !(op->fields & UCP_OP_ATTR_FIELD_REQUEST))
        rl_ucp.request_free(op->real);
    op->request->op = NULL;
    rl_ucp_drop_buffers(op);
}

ucs_status_ptr_t rl_ucp_issued(struct rl_ucp_op *op, ucs_status_ptr_t result)
{
    op->real = UCS_PTR_IS_PTR(result) ? result : NULL;
    if (op->real == NULL) {
        op->arrived = true;
        op->status = UCS_PTR_RAW_STATUS(result);
        if (op->length != NULL && op->status == UCS_OK)
            op->info.length = *op->length;
    }
    const bool wants_request = op->fields & UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
    if (op->real != NULL && op->arrived && (op->deferred || !wants_request)) {
        if (!(op->fields & UCP_OP_ATTR_FIELD_REQUEST))
            rl_ucp.request_free(op->real);
        op->real = NULL;
    }
    if (op->deferred)
        return rl_ucp_defer(op);
    if (op->real == NULL)
        return rl_ucp_complete_at_once(op);
    rl_ucp_hand_out(op, result, false);
    if (op->arrived)
        rl_ucp_complete(op);
    return result;
}

__attribute__((noinline)) ucs_status_ptr_t rl_ucp_issued_late(struct rl_ucp_op *op,
                                                              struct rl_ucp_endpoint *endpoint,
                                                              const ucp_request_param_t *param,
                                                              ucs_status_ptr_t result)
{
    set_up(op, endpoint->worker, RL_UCP_PLAIN, param);
    op->endpoint = endpoint;
    return rl_ucp_issued(op, result);
}
