/* Active messages. The data comes first in an arrival's bytes, where it is aligned. */
#include "machine/ucp/arrivals.h"

#include <stdlib.h>

struct handler {
    LIST_ENTRY(handler) in_worker;
    unsigned id;
    ucp_am_recv_callback_t function;
    ucp_am_callback_t older_function;
    void *argument;
};

static struct handler *handler_for(struct worker *worker, unsigned id)
{
    struct handler *handler;
    LIST_FOREACH(handler, &worker->handlers, in_worker)
    if (handler->id == id)
        return handler;
    handler = rl_probe_memory(sizeof *handler);
    handler->id = id;
    LIST_INSERT_HEAD(&worker->handlers, handler, in_worker);
    return handler;
}

/* The real worker is given the handler too, to judge the arguments. It never has cause to call it.
 */
ucs_status_t ucp_worker_set_am_recv_handler(ucp_worker_h handle,
                                            const ucp_am_handler_param_t *param)
{
    struct worker *worker = own_worker(handle);
    const ucs_status_t status = REAL(worker_set_am_recv_handler)(handle, param);
    if (worker == NULL || status != UCS_OK)
        return status;
    struct handler *handler = handler_for(worker, param->id);
    handler->function = param->cb;
    handler->older_function = NULL;
    handler->argument = param->field_mask & UCP_AM_HANDLER_PARAM_FIELD_ARG ? param->arg : NULL;
    return UCS_OK;
}

ucs_status_t ucp_worker_set_am_handler(ucp_worker_h handle, uint16_t id, ucp_am_callback_t function,
                                       void *argument, uint32_t flags)
{
    struct worker *worker = own_worker(handle);
    const ucs_status_t status = REAL(worker_set_am_handler)(handle, id, function, argument, flags);
    if (worker == NULL || status != UCS_OK)
        return status;
    struct handler *handler = handler_for(worker, id);
    handler->function = NULL;
    handler->older_function = function;
    handler->argument = argument;
    return UCS_OK;
}

ucs_status_ptr_t ucp_am_send_nbx(ucp_ep_h handle, unsigned id, const void *header,
                                 size_t header_length, const void *address, size_t count,
                                 const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(am_send_nbx)(handle, id, header, header_length, address, count, param);
    RL_IN_LIBRARY();
    if (id > UINT16_MAX || header_length > UINT32_MAX)
        return UCS_STATUS_PTR(UCS_ERR_INVALID_PARAM);
    const uint32_t flags = flags_of(param);
    struct rl_sim_message message = message_in(endpoint, (union envelope){.kind = ACTIVE_MESSAGE,
                                                                          .send_flags = flags,
                                                                          .id = id,
                                                                          .value = header_length});
    message.is_synchronous = flags & UCP_AM_SEND_FLAG_RNDV;
    return send_message(endpoint, message, (ucp_dt_iov_t){(void *)header, header_length}, address,
                        count, param);
}

bool is_fetched_later(const struct arrival *arrival)
{
    const union envelope envelope = arrival->envelope;
    return envelope.kind == ACTIVE_MESSAGE && !(envelope.send_flags & UCP_AM_SEND_FLAG_EAGER) &&
           handler_for(arrival->worker, envelope.id)->function != NULL;
}

static size_t data_length(const struct arrival *arrival)
{
    return arrival->size - arrival->envelope.value;
}

static struct arrival *arrival_at(void *data)
{
    return (struct arrival *)((char *)data - offsetof(struct arrival, bytes));
}

static ucp_ep_h reply_endpoint(const struct arrival *arrival)
{
    if (!(arrival->envelope.send_flags & UCP_AM_SEND_FLAG_REPLY))
        return NULL;
    struct endpoint *endpoint;
    LIST_FOREACH(endpoint, &arrival->worker->endpoints, in_worker)
    if (endpoint->link->peer == arrival->sender)
        return (ucp_ep_h)endpoint;
    return (ucp_ep_h)new_endpoint(arrival->worker, arrival->sender);
}

static ucs_status_t call_handler(const struct handler *handler, struct arrival *arrival)
{
    const size_t length = data_length(arrival);
    ucp_am_recv_param_t param = {.reply_ep = reply_endpoint(arrival)};
    param.recv_attr =
        (arrival->announced != NULL ? UCP_AM_RECV_ATTR_FLAG_RNDV : UCP_AM_RECV_ATTR_FLAG_DATA) |
        (param.reply_ep != NULL ? UCP_AM_RECV_ATTR_FIELD_REPLY_EP : 0);
    RL_IN_PROGRAM();
    if (handler->function != NULL)
        return handler->function(handler->argument, arrival->bytes + length,
                                 arrival->envelope.value, arrival->bytes, length, &param);
    if (handler->older_function != NULL)
        return handler->older_function(handler->argument, arrival->bytes, length, param.reply_ep,
                                       UCP_CB_PARAM_FLAG_DATA);
    return UCS_OK;
}

static void free_if_done(struct arrival *arrival)
{
    if (arrival->is_released && !arrival->is_in_handler && arrival->activity.is_complete)
        free(arrival);
}

static void hand_over(const struct arrival *arrival, struct operation *op)
{
    op->info.length = data_length(arrival);
    if (op->info.length > op->buffer.size) {
        op->info.length = 0;
        op->status = UCS_ERR_MESSAGE_TRUNCATED;
    }
    if (op->info.length > 0)
        memcpy(op->buffer.bytes, arrival->bytes, op->info.length);
}

static void on_fetched(struct rl_activity *activity)
{
    struct arrival *arrival = (struct arrival *)activity;
    if (arrival->fetch != NULL) {
        hand_over(arrival, arrival->fetch);
        complete(arrival->fetch, arrival->fetch->status);
    }
    free_if_done(arrival);
}

/* Data that nobody wants is fetched all the same, since only that completes its send. */
static void release(struct arrival *arrival)
{
    const struct rl_sim_message *announced = arrival->announced;
    arrival->is_released = true;
    if (announced == NULL)
        return free_if_done(arrival);
    arrival->announced = NULL;
    arrival->activity.on_completion = on_fetched;
    rl_start_claimed_receive(&arrival->activity, announced);
}

void handle_active_message(struct arrival *arrival)
{
    arrival->is_in_handler = true;
    const ucs_status_t status =
        call_handler(handler_for(arrival->worker, arrival->envelope.id), arrival);
    arrival->is_in_handler = false;
    if (status != UCS_INPROGRESS || arrival->is_released)
        release(arrival);
}

void ucp_am_data_release(ucp_worker_h handle, void *data)
{
    if (own_worker(handle) == NULL)
        return REAL(am_data_release)(handle, data);
    RL_IN_LIBRARY();
    release(arrival_at(data));
}

ucs_status_ptr_t ucp_am_recv_data_nbx(ucp_worker_h handle, void *data, void *address, size_t count,
                                      const ucp_request_param_t *param)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(am_recv_data_nbx)(handle, data, address, count, param);
    RL_IN_LIBRARY();
    struct arrival *arrival = arrival_at(data);
    struct operation *op = begin(worker, SIZED, param);
    op->buffer = buffer_to_fill(param, address, count);
    if (arrival->announced != NULL) {
        ucs_status_ptr_t request = under_way(op);
        arrival->fetch = op;
        release(arrival);
        return request;
    }
    hand_over(arrival, op);
    release(arrival);
    if (param->op_attr_mask & UCP_OP_ATTR_FIELD_RECV_INFO)
        *param->recv_info.length = op->info.length;
    return over_at_once(op);
}
