/* Tagged messages. The machine matches them, and the real bytes are then found by their label. */
#include "machine/ucp/operations.h"

#include <ranklab/random.h>

static void on_sent(struct rl_activity *activity)
{
    complete((struct operation *)activity, UCS_OK);
}

ucs_status_ptr_t send_message(struct endpoint *endpoint, struct rl_sim_message message,
                              ucp_dt_iov_t header, const void *address, size_t count,
                              const ucp_request_param_t *param)
{
    if (endpoint->status != UCS_OK)
        return UCS_STATUS_PTR(endpoint->status);
    struct operation *op = begin_on(endpoint, PLAIN, param);
    op->buffer = buffer_to_read(param, address, count);
    message.target = process_of(endpoint->link->peer);
    message.bytes = op->buffer.size + header.length;
    if (must_be_immediate(param) && (message.is_synchronous || !is_eager(message.bytes))) {
        op->status = UCS_ERR_NO_RESOURCE;
        return over_at_once(op);
    }
    const ucp_dt_iov_t pieces[] = {{op->buffer.bytes, op->buffer.size}, header};
    message.label = send_really(op->worker, endpoint->link, pieces, header.length > 0 ? 2 : 1);
    release_buffer(&op->buffer, 0);
    op->activity.on_completion = on_sent;
    return rl_start_send(&op->activity, message) ? over_at_once(op) : under_way(op);
}

static ucs_status_ptr_t send_tagged(struct endpoint *endpoint, const void *address, size_t count,
                                    ucp_tag_t tag, const ucp_request_param_t *param,
                                    bool is_synchronous)
{
    RL_IN_LIBRARY();
    const struct rl_sim_message message = {.channel = name_in(TAGGED_CHANNEL, endpoint->link->peer),
                                           .tag = tag,
                                           .is_synchronous = is_synchronous};
    return send_message(endpoint, message, (ucp_dt_iov_t){0}, address, count, param);
}

ucs_status_ptr_t ucp_tag_send_nbx(ucp_ep_h handle, const void *address, size_t count, ucp_tag_t tag,
                                  const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    return endpoint != NULL ? send_tagged(endpoint, address, count, tag, param, false)
                            : REAL(tag_send_nbx)(handle, address, count, tag, param);
}

ucs_status_ptr_t ucp_tag_send_sync_nbx(ucp_ep_h handle, const void *address, size_t count,
                                       ucp_tag_t tag, const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    return endpoint != NULL ? send_tagged(endpoint, address, count, tag, param, true)
                            : REAL(tag_send_sync_nbx)(handle, address, count, tag, param);
}

static void on_received(struct rl_activity *activity)
{
    struct operation *op = (struct operation *)activity;
    const struct rl_sim_message *message = &activity->message;
    if (activity->is_cancelled || op->worker->real == NULL)
        return complete(op, UCS_ERR_CANCELED);
    op->info = (ucp_tag_recv_info_t){.sender_tag = message->tag, .length = message->bytes};
    if (message->bytes > op->buffer.size)
        return complete(op, UCS_ERR_MESSAGE_TRUNCATED);
    receive_really(op->worker, message, op->buffer.bytes);
    complete(op, UCS_OK);
}

static struct operation *begin_receive(struct worker *worker, void *address, size_t count,
                                       const ucp_request_param_t *param)
{
    struct operation *op = begin(worker, TAGGED, param);
    op->buffer = buffer_to_fill(param, address, count);
    op->activity.on_completion = on_received;
    return op;
}

static struct rl_sim_pattern pattern_of(const struct worker *worker, ucp_tag_t tag, ucp_tag_t mask)
{
    return (struct rl_sim_pattern){RL_SIM_ANY_SOURCE, name_in(TAGGED_CHANNEL, worker->id), tag,
                                   ~mask};
}

ucs_status_ptr_t ucp_tag_recv_nbx(ucp_worker_h handle, void *address, size_t count, ucp_tag_t tag,
                                  ucp_tag_t mask, const ucp_request_param_t *param)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(tag_recv_nbx)(handle, address, count, tag, mask, param);
    RL_IN_LIBRARY();
    struct operation *op = begin_receive(worker, address, count, param);
    ucs_status_ptr_t request = under_way(op);
    rl_start_receive(&op->activity, pattern_of(worker, tag, mask));
    return request;
}

ucp_tag_message_h ucp_tag_probe_nb(ucp_worker_h handle, ucp_tag_t tag, ucp_tag_t mask, int remove,
                                   ucp_tag_recv_info_t *info)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(tag_probe_nb)(handle, tag, mask, remove, info);
    RL_IN_LIBRARY();
    rl_poll((const void *)(uintptr_t)rl_mix(rl_mix(tag, mask), worker->id));
    const struct rl_sim_message *message = rl_find_message(pattern_of(worker, tag, mask));
    if (message == NULL)
        return NULL;
    rl_poll_succeeded();
    *info = (ucp_tag_recv_info_t){.sender_tag = message->tag, .length = message->bytes};
    if (remove)
        rl_claim_message(message);
    return (ucp_tag_message_h)message;
}

ucs_status_ptr_t ucp_tag_msg_recv_nbx(ucp_worker_h handle, void *address, size_t count,
                                      ucp_tag_message_h message, const ucp_request_param_t *param)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(tag_msg_recv_nbx)(handle, address, count, message, param);
    RL_IN_LIBRARY();
    struct operation *op = begin_receive(worker, address, count, param);
    ucs_status_ptr_t request = under_way(op);
    rl_start_claimed_receive(&op->activity, (const struct rl_sim_message *)message);
    return request;
}
