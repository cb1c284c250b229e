/* Streams. What has come waits with the worker, since its endpoint may not have been made yet. */
#include "machine/ucp/arrivals.h"

#include <stdlib.h>

ucs_status_ptr_t ucp_stream_send_nbx(ucp_ep_h handle, const void *address, size_t count,
                                     const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(stream_send_nbx)(handle, address, count, param);
    RL_IN_LIBRARY();
    /* A worker may be its own client, so the two ends of a connection differ in the last bit. */
    const uint32_t stream = endpoint->stream ^ (endpoint->connection != 0);
    return send_message(
        endpoint, message_in(endpoint, (union envelope){.kind = STREAM_DATA, .value = stream}),
        (ucp_dt_iov_t){0}, address, count, param);
}

static bool is_for(const struct arrival *arrival, const struct endpoint *endpoint)
{
    return arrival->sender == endpoint->link->peer && arrival->envelope.value == endpoint->stream;
}

static struct arrival *first_for(const struct endpoint *endpoint)
{
    struct arrival *arrival = TAILQ_FIRST(&endpoint->worker->streamed);
    while (arrival != NULL && !is_for(arrival, endpoint))
        arrival = TAILQ_NEXT(arrival, in_queue);
    return arrival;
}

static size_t take_bytes(struct arrival *arrival, char *bytes, size_t room)
{
    const size_t left = arrival->size - arrival->used, count = left < room ? left : room;
    memcpy(bytes, arrival->bytes + arrival->used, count);
    arrival->used += count;
    if (count == left) {
        TAILQ_REMOVE(&arrival->worker->streamed, arrival, in_queue);
        free(arrival);
    }
    return count;
}

/* True if the receive then has enough. */
static bool fill(struct operation *op)
{
    const struct buffer *buffer = &op->buffer;
    size_t *filled = &op->info.length;
    for (struct arrival *arrival;
         *filled < buffer->size && (arrival = first_for(op->endpoint)) != NULL;)
        *filled += take_bytes(arrival, buffer->bytes + *filled, buffer->size - *filled);
    if (*filled == buffer->size)
        return true;
    const size_t element = buffer->bytes == buffer->address ? buffer->size / buffer->count : 1;
    return !(flags_of(&op->param) & UCP_STREAM_RECV_FLAG_WAITALL) && *filled > 0 &&
           *filled % element == 0;
}

static void end_first(struct endpoint *endpoint, ucs_status_t status)
{
    struct operation *op = TAILQ_FIRST(&endpoint->stream_receives);
    TAILQ_REMOVE(&endpoint->stream_receives, op, in_queue);
    complete(op, status);
}

void add_to_stream(struct arrival *arrival)
{
    struct worker *worker = arrival->worker;
    if (arrival->size == 0)
        return free(arrival);
    struct endpoint *endpoint = LIST_FIRST(&worker->endpoints);
    while (endpoint != NULL && !is_for(arrival, endpoint))
        endpoint = LIST_NEXT(endpoint, in_worker);
    TAILQ_INSERT_TAIL(&worker->streamed, arrival, in_queue);
    while (endpoint != NULL && !TAILQ_EMPTY(&endpoint->stream_receives) &&
           fill(TAILQ_FIRST(&endpoint->stream_receives)))
        end_first(endpoint, UCS_OK);
}

void end_stream_receives(struct endpoint *endpoint, ucs_status_t status)
{
    while (!TAILQ_EMPTY(&endpoint->stream_receives))
        end_first(endpoint, status);
}

ucs_status_ptr_t ucp_stream_recv_nbx(ucp_ep_h handle, void *address, size_t count, size_t *length,
                                     const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(stream_recv_nbx)(handle, address, count, length, param);
    RL_IN_LIBRARY();
    if (must_be_immediate(param) && first_for(endpoint) == NULL)
        return UCS_STATUS_PTR(UCS_ERR_NO_RESOURCE);
    struct operation *op = begin_on(endpoint, SIZED, param);
    op->buffer = buffer_to_fill(param, address, count);
    if (TAILQ_EMPTY(&endpoint->stream_receives) && fill(op)) {
        *length = op->info.length;
        return over_at_once(op);
    }
    if ((op->status = endpoint->status) != UCS_OK)
        return over_at_once(op);
    TAILQ_INSERT_TAIL(&endpoint->stream_receives, op, in_queue);
    return under_way(op);
}

ucs_status_ptr_t ucp_stream_recv_data_nb(ucp_ep_h handle, size_t *length)
{
    const struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(stream_recv_data_nb)(handle, length);
    RL_IN_LIBRARY();
    struct arrival *arrival = first_for(endpoint);
    if (arrival == NULL)
        return NULL;
    char *data = rl_probe_memory(arrival->size - arrival->used);
    *length = take_bytes(arrival, data, SIZE_MAX);
    return data;
}

void ucp_stream_data_release(ucp_ep_h handle, void *data)
{
    if (if_own(handle) == NULL)
        return REAL(stream_data_release)(handle, data);
    free(data);
}

ssize_t ucp_stream_worker_poll(ucp_worker_h handle, ucp_stream_poll_ep_t *ready, size_t most,
                               unsigned flags)
{
    const struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(stream_worker_poll)(handle, ready, most, flags);
    size_t count = 0;
    struct endpoint *endpoint;
    LIST_FOREACH(endpoint, &worker->endpoints, in_worker)
    if (count < most && first_for(endpoint) != NULL)
        ready[count++] =
            (ucp_stream_poll_ep_t){.ep = (ucp_ep_h)endpoint, .user_data = endpoint->user_data};
    return (ssize_t)count;
}
