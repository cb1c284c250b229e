/* The making and ending of contexts and workers. */
#include "machine/core/descriptors.h"
#include "machine/ucp/arrivals.h"

#include <stdlib.h>
#include <sys/epoll.h>

static LIST_HEAD(, context) contexts;
static LIST_HEAD(, worker) workers;

struct context *own_context(ucp_context_h handle)
{
    struct context *context = LIST_FIRST(&contexts);
    while (context != NULL && context->real != handle)
        context = LIST_NEXT(context, in_process);
    return context;
}

struct worker *own_worker(ucp_worker_h handle)
{
    struct worker *worker = LIST_FIRST(&workers);
    while (worker != NULL && worker->real != handle)
        worker = LIST_NEXT(worker, in_process);
    return worker;
}

struct shared_worker *shared_worker(uint32_t id)
{
    return rl_shared_object(name_in(SHARED_WORKER, id), sizeof(struct shared_worker));
}

static void progress_really(void)
{
    struct worker *worker;
    LIST_FOREACH(worker, &workers, in_process)
    REAL(worker_progress)(worker->real);
}

/* Every message goes as a tagged one, and eagerly, so that its send needs no receive. */
static ucs_status_t open_really(unsigned major, unsigned minor, ucp_params_t params,
                                const ucp_config_t *given, ucp_context_h *made)
{
    params.features |= UCP_FEATURE_TAG;
    params.field_mask &=
        ~(uint64_t)(UCP_PARAM_FIELD_REQUEST_INIT | UCP_PARAM_FIELD_REQUEST_CLEANUP |
                    UCP_PARAM_FIELD_TAG_SENDER_MASK);
    ucp_config_t *config = (ucp_config_t *)given;
    ucs_status_t status = given != NULL ? UCS_OK : REAL(config_read)(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    status = REAL(config_modify)(config, "RNDV_THRESH", "inf");
    if (status == UCS_OK)
        status = REAL(init_version)(major, minor, &params, config, made);
    if (given == NULL)
        REAL(config_release)(config);
    return status;
}

ucs_status_t ucp_init_version(unsigned major, unsigned minor, const ucp_params_t *params,
                              const ucp_config_t *config, ucp_context_h *made)
{
    rl_join_machine_late();
    if (!rl_is_modelled())
        return REAL(init_version)(major, minor, params, config, made);
    RL_IN_LIBRARY();
    const ucs_status_t status = open_really(major, minor, *params, config, made);
    if (status != UCS_OK)
        return status;
    rl_add_real_progress(progress_really);
    const uint64_t fields = params->field_mask;
    struct context *context = rl_probe_memory(sizeof *context);
    context->real = *made;
    if (fields & UCP_PARAM_FIELD_REQUEST_SIZE)
        context->request_size = params->request_size;
    if (fields & UCP_PARAM_FIELD_REQUEST_INIT)
        context->request_init = params->request_init;
    if (fields & UCP_PARAM_FIELD_REQUEST_CLEANUP)
        context->request_cleanup = params->request_cleanup;
    LIST_INSERT_HEAD(&contexts, context, in_process);
    return UCS_OK;
}

static ucs_status_t publish(struct worker *worker, const ucp_worker_params_t *params)
{
    static uint32_t ordinal;
    if (ordinal >> ORDINAL_BITS != 0)
        REFUSE_ON_MODEL("so many workers in one rank");
    ucp_address_t *address;
    size_t length;
    const ucs_status_t status = REAL(worker_get_address)(worker->real, &address, &length);
    if (status != UCS_OK)
        return status;
    if (length > LONGEST_ADDRESS)
        REFUSE_ON_MODEL("a worker with so many transports");
    worker->id = (uint32_t)rl_own_rank << ORDINAL_BITS | ordinal++;
    worker->shared = shared_worker(worker->id);
    worker->shared->is_open = true;
    if (params->field_mask & UCP_WORKER_PARAM_FIELD_CLIENT_ID)
        worker->shared->client_id = params->client_id;
    memcpy(worker->shared->real_address, address, length);
    REAL(worker_release_address)(worker->real, address);
    return UCS_OK;
}

static ucs_status_t join_event_set(const struct worker *worker, const ucp_worker_params_t *params)
{
    struct epoll_event event = {.events = EPOLLIN};
    if (params->field_mask & UCP_WORKER_PARAM_FIELD_USER_DATA)
        event.data.ptr = params->user_data;
    int wakeup;
    ucp_worker_get_efd(worker->real, &wakeup);
    return epoll_ctl(params->event_fd, EPOLL_CTL_ADD, wakeup, &event) == 0 ? UCS_OK
                                                                           : UCS_ERR_IO_ERROR;
}

ucs_status_t ucp_worker_create(ucp_context_h handle, const ucp_worker_params_t *params,
                               ucp_worker_h *made)
{
    struct context *context = own_context(handle);
    if (context == NULL)
        return REAL(worker_create)(handle, params, made);
    RL_IN_LIBRARY();
    if ((params->field_mask & UCP_WORKER_PARAM_FIELD_AM_ALIGNMENT) &&
        params->am_alignment > alignof(max_align_t))
        REFUSE_ON_MODEL("an am_alignment beyond malloc's");
    ucp_worker_params_t real = *params;
    real.field_mask &= ~(uint64_t)UCP_WORKER_PARAM_FIELD_EVENT_FD;
    ucs_status_t status = REAL(worker_create)(handle, &real, made);
    if (status != UCS_OK)
        return status;
    struct worker *worker = rl_probe_memory(sizeof *worker);
    *worker = (struct worker){.real = *made, .context = context, .wakeup = -1};
    worker->links = rl_probe_memory((size_t)rl_own_plan->processes * sizeof(struct link *));
    TAILQ_INIT(&worker->flushes);
    TAILQ_INIT(&worker->complete);
    TAILQ_INIT(&worker->arrivals);
    TAILQ_INIT(&worker->streamed);
    LIST_INSERT_HEAD(&workers, worker, in_process);
    status = publish(worker, params);
    if (status == UCS_OK && (params->field_mask & UCP_WORKER_PARAM_FIELD_EVENT_FD))
        status = join_event_set(worker, params);
    return status;
}

/* A small put has been called complete, so it must land though nobody has flushed it. */
static void withdraw(struct worker *worker)
{
    while (worker->open_accesses > 0)
        rl_await_news(RL_SIM_NEVER);
    rl_take_turn();
    close_links(worker);
    worker->shared->is_open = false;
}

static void close_worker(struct worker *worker)
{
    withdraw(worker);
    if (worker->wakeup >= 0)
        rl_close_wakeup(worker->wakeup);
    LIST_REMOVE(worker, in_process);
    REAL(worker_destroy)(worker->real);
    worker->real = NULL;
}

void ucp_worker_destroy(ucp_worker_h handle)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(worker_destroy)(handle);
    RL_IN_LIBRARY();
    close_worker(worker);
}

void ucp_cleanup(ucp_context_h handle)
{
    struct context *context = own_context(handle);
    if (context == NULL)
        return REAL(cleanup)(handle);
    RL_IN_LIBRARY();
    for (struct worker *worker = LIST_FIRST(&workers), *next; worker != NULL; worker = next) {
        next = LIST_NEXT(worker, in_process);
        if (worker->context == context)
            close_worker(worker);
    }
    free_requests(context);
    LIST_REMOVE(context, in_process);
    free(context);
    REAL(cleanup)(handle);
}

/* Nobody must wait for the progress of a worker whose process has ended. */
__attribute__((destructor)) static void withdraw_workers(void)
{
    struct worker *worker;
    if (!rl_is_modelled() || LIST_EMPTY(&workers))
        return;
    RL_IN_LIBRARY();
    LIST_FOREACH(worker, &workers, in_process)
    withdraw(worker);
}
