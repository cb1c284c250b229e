/*
 * In strict mode an operation completes as late as UCP's rules allow. The program gets a request
 * of the probe's own, data lands only when a later progress completes it, and a send waits for its
 * receiver. Every second call from a line may still complete at once, so NULL has to be handled
 * too.
 */
#include "probe/ucp/operations.h"

#include <stdlib.h>

enum {
    RESTING_REQUESTS = 256, /* freed ones wait this long for reuse, so that a late use is seen */
    TURNS = 4096
};

struct rl_ucp_deferral {
    struct rl_ucp_op *first, **last; /* in the order of their calls */
    struct rl_ucp_request *spare, **last_spare;
    size_t spare_count;
    uint8_t turns[TURNS]; /* by site */
};

void rl_ucp_begin_deferring(struct rl_ucp_worker *worker)
{
    struct rl_ucp_deferral *deferral = worker->deferral = rl_probe_memory(sizeof *deferral);
    deferral->last = &deferral->first;
    deferral->last_spare = &deferral->spare;
}

bool rl_ucp_is_odd_turn(const struct rl_ucp_worker *worker)
{
    return worker->deferral->turns[rl_ucp_self.site % TURNS] % 2 == 0;
}

static void *take_request(struct rl_ucp_worker *worker)
{
    struct rl_ucp_deferral *deferral = worker->deferral;
    if (deferral->spare_count > RESTING_REQUESTS) {
        const struct rl_ucp_request *oldest = deferral->spare;
        deferral->spare = oldest->next_spare;
        deferral->spare_count--;
        return (void *)oldest->object.handle.address;
    }
    void *address = rl_probe_memory(worker->context->request_size);
    if (worker->context->request_init != NULL)
        worker->context->request_init(address);
    return address;
}

void rl_ucp_recycle(struct rl_ucp_request *request)
{
    struct rl_ucp_deferral *deferral = request->worker->deferral;
    request->next_spare = NULL;
    *deferral->last_spare = request;
    deferral->last_spare = &request->next_spare;
    deferral->spare_count++;
}

bool rl_ucp_owes_completion(const struct rl_ucp_worker *worker)
{
    for (const struct rl_ucp_op *op = worker->deferral->first; op != NULL; op = op->next)
        if (op->arrived)
            return true;
    return false;
}

ucs_status_ptr_t rl_ucp_defer(struct rl_ucp_op *op)
{
    struct rl_ucp_deferral *deferral = op->worker->deferral;
    const bool prompt = !rl_ucp_is_odd_turn(op->worker);
    deferral->turns[rl_ucp_self.site % TURNS]++;
    if (op->arrived && op->checks.parts == 0 &&
        (op->status != UCS_OK || (prompt && !rl_ucp_owes_completion(op->worker) &&
                                  !(op->fields & UCP_OP_ATTR_FLAG_NO_IMM_CMPL))))
        return rl_ucp_complete_at_once(op);
    void *address = take_request(op->worker);
    rl_ucp_hand_out(op, address, true);
    op->next = NULL;
    *deferral->last = op;
    deferral->last = &op->next;
    return address;
}

/* Programs count on a flush, or the closing of an endpoint, to complete their sends as well. */
static bool is_flushed(const struct rl_ucp_op *op)
{
    for (const struct rl_ucp_op *later = op->next; later != NULL; later = later->next)
        if (later->pending.op.kind == RL_OP_FLUSH && later->arrived && later->checks.parts == 0 &&
            (later->endpoint == NULL || later->endpoint == op->endpoint))
            return true;
    return false;
}

static bool is_due(const struct rl_ucp_op *op)
{
    return op->arrived && op->checks.parts == 0 &&
           (op->checks.receive_count == NULL || *op->checks.receive_count != op->checks.taken ||
            op->status != UCS_OK || is_flushed(op));
}

/* What callbacks start meanwhile waits for the next progress, so that this one ends. */
unsigned rl_ucp_deliver(struct rl_ucp_worker *worker)
{
    struct rl_ucp_deferral *deferral = worker->deferral;
    const uint64_t newest = rl_own_block->last_id;
    unsigned count = 0;
    for (struct rl_ucp_op **link = &deferral->first, *op;
         (op = *link) != NULL && op->pending.op.id <= newest;) {
        if (!is_due(op)) {
            link = &op->next;
            continue;
        }
        if ((*link = op->next) == NULL)
            deferral->last = link;
        rl_ucp_complete(op);
        count++;
    }
    return count;
}

/* The requests' memory stays, so that no other object ever has one of their addresses. */
void rl_ucp_end_deferring(struct rl_ucp_worker *worker)
{
    free(worker->deferral);
    worker->deferral = NULL;
}
