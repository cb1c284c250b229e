/* Operations, and the requests by which the program follows them. */
#include "machine/ucp/arrivals.h"

#include <stdio.h>
#include <stdlib.h>

/* As in UCP, the program's handle points just past this, at the room that it has asked for. */
struct request {
    alignas(max_align_t) struct operation *op; /* NULL once it is complete */
    struct context *context;                   /* NULL if the memory is the program's */
    struct request *next_spare;
    ucp_tag_recv_info_t info;
    ucs_status_t status;
    bool is_freed;
    uint64_t mark;
};

static struct request *own_request(void *handle)
{
    struct request *request = (struct request *)handle - 1;
    return if_own(&request->mark) != NULL ? request : NULL;
}

struct operation *begin(struct worker *worker, enum shape shape, const ucp_request_param_t *param)
{
    struct operation *op = rl_probe_memory(sizeof *op);
    op->worker = worker;
    op->shape = shape;
    op->param = *param;
    return op;
}

struct operation *begin_on(struct endpoint *endpoint, enum shape shape,
                           const ucp_request_param_t *param)
{
    struct operation *op = begin(endpoint->worker, shape, param);
    op->endpoint = endpoint;
    return op;
}

/* UCP too runs the program's initialiser only for new memory, not each time that it is used. */
static struct request *take_request(struct context *context)
{
    struct request *request = context->spare_requests;
    if (request != NULL) {
        context->spare_requests = request->next_spare;
        return request;
    }
    request = rl_probe_memory(sizeof *request + context->request_size + 1);
    if (context->request_init != NULL)
        context->request_init(request + 1);
    return request;
}

static void recycle(struct request *request)
{
    if (request->context == NULL)
        return;
    request->next_spare = request->context->spare_requests;
    request->context->spare_requests = request;
}

void free_requests(struct context *context)
{
    for (struct request *request; (request = context->spare_requests) != NULL; free(request)) {
        context->spare_requests = request->next_spare;
        if (context->request_cleanup != NULL)
            context->request_cleanup(request + 1);
    }
}

ucs_status_ptr_t under_way(struct operation *op)
{
    const bool is_given = op->param.op_attr_mask & UCP_OP_ATTR_FIELD_REQUEST;
    struct context *context = is_given ? NULL : op->worker->context;
    op->request = is_given ? (struct request *)op->param.request - 1 : take_request(context);
    *op->request =
        (struct request){.op = op, .context = context, .status = UCS_INPROGRESS, .mark = OWN_MARK};
    return op->request + 1;
}

ucs_status_ptr_t over_at_once(struct operation *op)
{
    const ucs_status_t status = op->status;
    if (status == UCS_OK && (op->param.op_attr_mask & UCP_OP_ATTR_FLAG_NO_IMM_CMPL)) {
        complete(op, status);
        return under_way(op);
    }
    release_buffer(&op->buffer, op->info.length);
    free(op);
    return UCS_STATUS_PTR(status);
}

void complete(struct operation *op, ucs_status_t status)
{
    op->status = status;
    TAILQ_INSERT_TAIL(&op->worker->complete, op, in_queue);
}

static void call_back(const struct operation *op, void *handle)
{
    const ucp_request_param_t *param = &op->param;
    if (!(param->op_attr_mask & UCP_OP_ATTR_FIELD_CALLBACK) || param->cb.send == NULL)
        return;
    void *data = param->op_attr_mask & UCP_OP_ATTR_FIELD_USER_DATA ? param->user_data : NULL;
    RL_IN_PROGRAM();
    if (op->shape == PLAIN)
        param->cb.send(handle, op->status, data);
    else if (op->shape == TAGGED)
        param->cb.recv(handle, op->status, &op->info, data);
    else
        param->cb.recv_stream(handle, op->status, op->info.length, data);
}

static void deliver(struct operation *op)
{
    TAILQ_REMOVE(&op->worker->complete, op, in_queue);
    release_buffer(&op->buffer, op->status == UCS_OK ? op->info.length : 0);
    struct request *request = op->request;
    const bool was_freed = request->is_freed;
    request->op = NULL;
    request->info = op->info;
    request->status = op->status;
    call_back(op, request + 1);
    if (was_freed)
        recycle(request);
    free(op);
}

unsigned deliver_completions(struct worker *worker)
{
    unsigned count = 0;
    for (; !TAILQ_EMPTY(&worker->complete); count++)
        deliver(TAILQ_FIRST(&worker->complete));
    return count;
}

static void give_up(struct request *request)
{
    if (request->op == NULL && !request->is_freed)
        recycle(request);
    request->is_freed = true;
}

void ucp_request_free(void *handle)
{
    struct request *request = own_request(handle);
    if (request == NULL)
        return REAL(request_free)(handle);
    if (request->op != NULL)
        request->op->param.cb.send = NULL;
    give_up(request);
}

void ucp_request_release(void *handle)
{
    struct request *request = own_request(handle);
    if (request == NULL)
        return REAL(request_release)(handle);
    give_up(request);
}

ucs_status_t ucp_request_check_status(void *handle)
{
    const struct request *request = own_request(handle);
    return request != NULL ? request->status : REAL(request_check_status)(handle);
}

ucs_status_t ucp_tag_recv_request_test(void *handle, ucp_tag_recv_info_t *info)
{
    const struct request *request = own_request(handle);
    if (request == NULL)
        return REAL(tag_recv_request_test)(handle, info);
    if (request->status != UCS_INPROGRESS && info != NULL)
        *info = request->info;
    return request->status;
}

ucs_status_t ucp_request_test(void *handle, ucp_tag_recv_info_t *info)
{
    return own_request(handle) != NULL ? ucp_tag_recv_request_test(handle, info)
                                       : REAL(request_test)(handle, info);
}

ucs_status_t ucp_stream_recv_request_test(void *handle, size_t *length)
{
    const struct request *request = own_request(handle);
    if (request == NULL)
        return REAL(stream_recv_request_test)(handle, length);
    if (request->status != UCS_INPROGRESS)
        *length = request->info.length;
    return request->status;
}

ucs_status_t ucp_request_query(void *handle, ucp_request_attr_t *attributes)
{
    const uint64_t text =
        UCP_REQUEST_ATTR_FIELD_INFO_STRING | UCP_REQUEST_ATTR_FIELD_INFO_STRING_SIZE;
    const struct request *request = own_request(handle);
    if (request == NULL)
        return REAL(request_query)(handle, attributes);
    if ((attributes->field_mask & text) == text)
        snprintf(attributes->debug_string, attributes->debug_string_size, "modelled by ranklab");
    if (attributes->field_mask & UCP_REQUEST_ATTR_FIELD_STATUS)
        attributes->status = request->status;
    if (attributes->field_mask & UCP_REQUEST_ATTR_FIELD_MEM_TYPE)
        attributes->mem_type = UCS_MEMORY_TYPE_HOST;
    return UCS_OK;
}

/* UCP cancels only tagged receives, and calls back before it returns. */
void ucp_request_cancel(ucp_worker_h worker, void *handle)
{
    const struct request *request = own_request(handle);
    if (request == NULL)
        return REAL(request_cancel)(worker, handle);
    RL_IN_LIBRARY();
    struct operation *op = request->op;
    if (op == NULL || op->shape != TAGGED || op->activity.is_complete ||
        !rl_cancel_receive(&op->activity))
        return;
    rl_await_all((struct rl_activity *[]){&op->activity}, 1);
    deliver(op);
}
