/* The calls that drive a worker, or sleep until it has work. */
#include "machine/core/descriptors.h"
#include "machine/ucp/arrivals.h"

/* A tagged message that has no receive is work too, once, since a program may wait to probe it. */
static bool has_new_message(const struct worker *worker)
{
    return worker->messages_noticed != rl_unexpected_messages() &&
           rl_find_message((struct rl_sim_pattern){
               RL_SIM_ANY_SOURCE, name_in(TAGGED_CHANNEL, worker->id), 0, UINT64_MAX}) != NULL;
}

static bool has_work(void *context)
{
    const struct worker *worker = context;
    return worker->is_signalled || !TAILQ_EMPTY(&worker->complete) || has_arrivals(worker) ||
           has_new_message(worker);
}

unsigned ucp_worker_progress(ucp_worker_h handle)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_progress)(handle);
    RL_IN_LIBRARY();
    rl_poll(worker);
    unsigned count = has_new_message(worker);
    worker->messages_noticed = rl_unexpected_messages();
    count += deliver_arrivals(worker);
    count += deliver_completions(worker);
    if (count > 0)
        rl_poll_succeeded();
    return count;
}

/* It takes no turn first, in which it would miss the news of a put. Any news ends it. */
ucs_status_t ucp_worker_wait(ucp_worker_h handle)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_wait)(handle);
    RL_IN_LIBRARY();
    if (!has_work(worker))
        rl_await_news(RL_SIM_NEVER);
    worker->is_signalled = false;
    return UCS_OK;
}

ucs_status_t ucp_worker_arm(ucp_worker_h handle)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_arm)(handle);
    RL_IN_LIBRARY();
    const bool is_busy = has_work(worker);
    worker->is_signalled = false;
    return is_busy ? UCS_ERR_BUSY : UCS_OK;
}

ucs_status_t ucp_worker_signal(ucp_worker_h handle)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_signal)(handle);
    RL_IN_LIBRARY();
    rl_take_turn();
    worker->is_signalled = true;
    rl_give_news(rl_own_rank, 0);
    return UCS_OK;
}

ucs_status_t ucp_worker_get_efd(ucp_worker_h handle, int *descriptor)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_get_efd)(handle, descriptor);
    RL_IN_LIBRARY();
    if (worker->wakeup < 0)
        worker->wakeup = rl_open_wakeup(has_work, worker);
    *descriptor = worker->wakeup;
    return worker->wakeup >= 0 ? UCS_OK : UCS_ERR_IO_ERROR;
}
