/* A flush is complete when the replies to the accesses before it are back. */
#include "machine/ucp/operations.h"

void count_access(struct operation *op)
{
    op->serial = ++op->worker->accesses_begun;
    op->worker->open_accesses++;
    op->endpoint->open_accesses++;
}

void end_access(const struct operation *op)
{
    struct operations *flushes = &op->worker->flushes;
    op->worker->open_accesses--;
    op->endpoint->open_accesses--;
    if (op->status != UCS_OK && op->request == NULL)
        op->endpoint->status = op->status;
    for (struct operation *each = TAILQ_FIRST(flushes), *next; each != NULL; each = next) {
        next = TAILQ_NEXT(each, in_queue);
        if (each->serial < op->serial || (each->endpoint != NULL && each->endpoint != op->endpoint))
            continue;
        if (op->status != UCS_OK)
            each->status = op->status;
        if (--each->awaited == 0) {
            TAILQ_REMOVE(flushes, each, in_queue);
            complete(each, each->status);
        }
    }
}

ucs_status_ptr_t flush(struct worker *worker, struct endpoint *endpoint,
                       const ucp_request_param_t *param)
{
    struct operation *op = begin(worker, PLAIN, param);
    op->endpoint = endpoint;
    op->serial = worker->accesses_begun;
    op->awaited = endpoint != NULL ? endpoint->open_accesses : worker->open_accesses;
    op->status = endpoint != NULL ? endpoint->status : UCS_OK;
    if (op->awaited == 0)
        return over_at_once(op);
    TAILQ_INSERT_TAIL(&worker->flushes, op, in_queue);
    return under_way(op);
}

ucs_status_ptr_t ucp_ep_flush_nbx(ucp_ep_h handle, const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(ep_flush_nbx)(handle, param);
    RL_IN_LIBRARY();
    return flush(endpoint->worker, endpoint, param);
}

ucs_status_ptr_t ucp_worker_flush_nbx(ucp_worker_h handle, const ucp_request_param_t *param)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_flush_nbx)(handle, param);
    RL_IN_LIBRARY();
    return flush(worker, NULL, param);
}

/* The machine keeps all that goes to one target in order anyway. */
ucs_status_t ucp_worker_fence(ucp_worker_h handle)
{
    return own_worker(handle) != NULL ? UCS_OK : REAL(worker_fence)(handle);
}
