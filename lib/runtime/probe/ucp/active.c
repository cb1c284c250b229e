/* Active messages: a send that runs a handler at its target. */
#include "probe/core/ordering.h"
#include "probe/ucp/arrivals.h"
#include "probe/ucp/device.h"
#include "probe/ucp/transfers.h"

/* The endpoint that UCP offers for a reply has no address, so its rank must be found another way.
 */
static void invite_replies(struct rl_ucp_endpoint *endpoint, const ucp_request_param_t *param)
{
    if (!endpoint->invited_replies && endpoint->peer >= 0 &&
        (param->op_attr_mask & UCP_OP_ATTR_FIELD_FLAGS) &&
        (param->flags & UCP_AM_SEND_FLAG_REPLY)) {
        rl_claim_name(RL_API_UCP, rl_ucp_reply_name(endpoint->peer));
        endpoint->invited_replies = true;
    }
}

static uint64_t digest_with_header(uint64_t digest, const void *header, size_t bytes)
{
    return digest != 0 ? (digest + 2 * rl_digest(header, bytes)) : 0;
}

static void lend_buffers(struct rl_ucp_op *op, const void *header, size_t header_length,
                         const void *buffer, size_t count)
{
    rl_ucp_reads(op, buffer, count);
    if (!((op->fields & UCP_OP_ATTR_FIELD_FLAGS) && (op->param.flags & RL_UCP_COPY_HEADER)))
        rl_ucp_also_reads(op, header, header_length, "header");
    op->checks.digest = digest_with_header(op->checks.digest, header, header_length);
}

ucs_status_ptr_t rl_ucp_active_send(ucp_ep_h handle, unsigned id, const void *header,
                                    size_t header_length, const void *buffer, size_t count,
                                    const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.am_send_nbx(handle, id, header, header_length, buffer, count, param);
    rl_ucp_require(endpoint->worker, UCP_FEATURE_AM);
    LOCK(endpoint->worker);
    struct rl_ucp_op *op = rl_ucp_begin_on(endpoint, RL_OP_SEND, param);
    invite_replies(endpoint, param);
    op->pending.op.channel = RL_CHANNEL_UCP_AM;
    op->pending.op.tag = id;
    op->pending.op.bytes = rl_ucp_payload(param, buffer, count, true);
    buffer = rl_ucp_buffer(op, buffer, RL_DEVICE_READ);
    if (op->worker->strict)
        lend_buffers(op, header, header_length, buffer, count);
    op->pending.op.bytes += header_length;
    return rl_ucp_issued(
        op, rl_ucp.am_send_nbx(handle, id, header, header_length, buffer, count, &op->param));
}

ucs_status_ptr_t ucp_am_send_nbx(ucp_ep_h handle, unsigned id, const void *header,
                                 size_t header_length, const void *buffer, size_t count,
                                 const ucp_request_param_t *param)
{
    WRAP(am_send_nbx, handle, id, header, header_length, buffer, count, param);
    return rl_ucp_active_send(handle, id, header, header_length, buffer, count, param);
}

/* The message was counted when its handler ran, so this operation has no peer. */
ucs_status_ptr_t ucp_am_recv_data_nbx(ucp_worker_h handle, void *data, void *buffer, size_t count,
                                      const ucp_request_param_t *param)
{
    WRAP(am_recv_data_nbx, handle, data, buffer, count, param);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker == NULL)
        return rl_ucp.am_recv_data_nbx(handle, data, buffer, count, param);
    LOCK(worker);
    struct rl_ucp_op *op = rl_ucp_begin(worker, RL_OP_RECV, RL_UCP_SIZED, param);
    size_t length = 0;
    op->pending.op.channel = RL_CHANNEL_UCP_AM;
    op->pending.op.bytes = rl_ucp_payload(param, buffer, count, false);
    op->length = op->fields & UCP_OP_ATTR_FIELD_RECV_INFO ? param->recv_info.length : &length;
    op->param.op_attr_mask |= UCP_OP_ATTR_FIELD_RECV_INFO;
    op->param.recv_info.length = op->length;
    buffer = rl_ucp_buffer(op, buffer, RL_DEVICE_WRITE);
    if (worker->strict) {
        buffer = rl_ucp_fills(op, buffer, count);
        data = rl_ucp_release_data(worker, data);
    }
    return rl_ucp_issued(op, rl_ucp.am_recv_data_nbx(handle, data, buffer, count, &op->param));
}

void ucp_am_data_release(ucp_worker_h handle, void *data)
{
    WRAP(am_data_release, handle, data);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker == NULL || !worker->strict)
        return rl_ucp.am_data_release(handle, data);
    LOCK(worker);
    rl_ucp.am_data_release(handle, rl_ucp_release_data(worker, data));
}

/* One for each worker and id. */
struct handler {
    struct rl_handle handle;
    struct rl_ucp_worker *worker;
    unsigned id;
    uint32_t site;
    ucp_am_recv_callback_t function;
    ucp_am_callback_t older_function;
    void *argument;
};

/* The rank that has sent it, if the endpoint for a reply tells. */
static int sender_behind(struct rl_ucp_worker *worker, ucp_ep_h reply)
{
    if (reply == NULL)
        return RL_PEER_ANY;
    const struct rl_ucp_endpoint *known = rl_handle_find(&rl_ucp_endpoints, reply);
    if (known == NULL || !known->object.alive)
        known = rl_ucp_adopt_endpoint(
            worker, reply, rl_owner_of(RL_API_UCP, rl_ucp_reply_name(rl_own_block->setup.rank)));
    return known->peer >= 0 ? known->peer : RL_PEER_ANY;
}

static void begin_handler(const struct handler *handler, struct rl_ucp_arrival *arrival,
                          ucp_ep_h reply)
{
    struct rl_ucp_worker *worker = handler->worker;
    const int sender = sender_behind(worker, reply);
    if (worker->strict) {
        const uint64_t digest = arrival->is_remote ? 0 : rl_digest(arrival->data, arrival->bytes);
        rl_note_content(digest_with_header(digest, arrival->header, arrival->header_bytes));
    }
    if (!worker->object.nested)
        rl_note_call(handler->site,
                     &(struct rl_pending){.op = {.api = RL_API_UCP,
                                                 .kind = RL_OP_RECV,
                                                 .channel = RL_CHANNEL_UCP_AM,
                                                 .peer = sender,
                                                 .tag = handler->id,
                                                 .bytes = arrival->header_bytes + arrival->bytes}},
                     true);
    if (worker->strict)
        rl_ucp_copy_arrival(worker, arrival);
}

static ucs_status_t end_handler(const struct handler *handler, const struct rl_ucp_arrival *arrival,
                                ucs_status_t status)
{
    if (handler->worker->strict)
        rl_ucp_end_arrival(handler->worker, arrival, status, handler->site);
    return status;
}

static ucs_status_t on_message(void *argument, const void *header, size_t header_length, void *data,
                               size_t length, const ucp_am_recv_param_t *param)
{
    const struct handler *handler = argument;
    struct rl_ucp_arrival arrival = {header,
                                     header_length,
                                     data,
                                     length,
                                     .is_remote = param->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV,
                                     .may_be_kept = param->recv_attr & UCP_AM_RECV_ATTR_FLAG_DATA};
    begin_handler(handler, &arrival,
                  param->recv_attr & UCP_AM_RECV_ATTR_FIELD_REPLY_EP ? param->reply_ep : NULL);
    CALL_BACK(handler->worker);
    return end_handler(handler, &arrival,
                       handler->function(handler->argument, arrival.header, header_length,
                                         arrival.data, length, param));
}

static ucs_status_t on_older_message(void *argument, void *data, size_t length, ucp_ep_h reply,
                                     unsigned flags)
{
    const struct handler *handler = argument;
    struct rl_ucp_arrival arrival = {
        .data = data, .bytes = length, .may_be_kept = flags & UCP_CB_PARAM_FLAG_DATA};
    begin_handler(handler, &arrival, reply);
    CALL_BACK(handler->worker);
    return end_handler(
        handler, &arrival,
        handler->older_function(handler->argument, arrival.data, length, reply, flags));
}

static struct handler *handler_for(struct rl_ucp_worker *worker, unsigned id, const void *code,
                                   void *argument)
{
    static struct rl_handles handlers;
    enum {
        ADDRESS_BITS = 48
    };
    rl_ucp_require(worker, UCP_FEATURE_AM);
    rl_ucp_note(worker->object.nested);
    struct handler *handler = rl_handle_at(
        &handlers, (void *)((uintptr_t)worker ^ (uintptr_t)id << ADDRESS_BITS), sizeof *handler);
    handler->worker = worker;
    handler->id = id;
    handler->argument = argument;
    /* A site is given by the address after it. */
    handler->site = rl_site(RL_API_UCP, "active message handler", (const char *)code + 1);
    return handler;
}

ucs_status_t ucp_worker_set_am_recv_handler(ucp_worker_h handle,
                                            const ucp_am_handler_param_t *param)
{
    WRAP(worker_set_am_recv_handler, handle, param);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (!(param->field_mask & UCP_AM_HANDLER_PARAM_FIELD_ID))
        rl_ucp_refuse_mask("UCP_AM_HANDLER_PARAM_FIELD_ID");
    if (!(param->field_mask & UCP_AM_HANDLER_PARAM_FIELD_CB))
        rl_ucp_refuse_mask("UCP_AM_HANDLER_PARAM_FIELD_CB");
    if (worker == NULL || param->cb == NULL)
        return rl_ucp.worker_set_am_recv_handler(handle, param);
    LOCK(worker);
    struct handler *handler =
        handler_for(worker, param->id, (const void *)param->cb,
                    param->field_mask & UCP_AM_HANDLER_PARAM_FIELD_ARG ? param->arg : NULL);
    handler->function = param->cb;
    ucp_am_handler_param_t changed = *param;
    changed.field_mask |= UCP_AM_HANDLER_PARAM_FIELD_ARG;
    changed.cb = on_message;
    changed.arg = handler;
    return rl_ucp.worker_set_am_recv_handler(handle, &changed);
}

ucs_status_t ucp_worker_set_am_handler(ucp_worker_h handle, uint16_t id, ucp_am_callback_t function,
                                       void *argument, uint32_t flags)
{
    WRAP(worker_set_am_handler, handle, id, function, argument, flags);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker == NULL || function == NULL)
        return rl_ucp.worker_set_am_handler(handle, id, function, argument, flags);
    LOCK(worker);
    struct handler *handler = handler_for(worker, id, (const void *)function, argument);
    handler->older_function = function;
    return rl_ucp.worker_set_am_handler(handle, id, on_older_message, handler, flags);
}
