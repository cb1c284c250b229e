#include "probe/mpi/requests.h"

#include "probe/mpi/copies.h"
#include "probe/mpi/open_accesses.h"
#include "probe/mpi/thread_races.h"

#include <pthread.h>
#include <ranklab/random.h>
#include <stdlib.h>

enum {
    BUCKETS = 4096
};

static struct rl_request *buckets[BUCKETS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static struct rl_request **bucket_of(MPI_Request handle)
{
    return &buckets[rl_mix((uintptr_t)handle, 0) % BUCKETS];
}

struct rl_request *rl_request_new(struct rl_group *group, struct rl_pending pending)
{
    struct rl_request *request = malloc(sizeof *request);
    if (request == NULL)
        abort();
    *request = (struct rl_request){
        .pending = pending, .recipe = pending.op, .group = rl_group_keep(group)};
    return request;
}

void rl_request_free(struct rl_request *request)
{
    if (request->access != NULL)
        rl_end_access_of(request, 0);
    rl_watch_free(request->watch);
    rl_group_release(request->group);
    rl_copy_release(request->copy);
    if (request->has_substitutes)
        rl_release_type(request->arguments.type);
    free(request);
}

/* A wait on a shared handle does not show whose buffer it frees, so none of them is watched. */
static void tell_apart(struct rl_request *request, const struct rl_request *others)
{
    while (others != NULL && others->handle != request->handle)
        others = others->next;
    if (others == NULL)
        return;
    rl_watch_drop_buffers(request->watch);
    if (others->watch != NULL)
        rl_watch_drop_buffers(others->watch);
}

void rl_request_file(struct rl_request *request)
{
    pthread_mutex_lock(&table_lock);
    struct rl_request **bucket = bucket_of(request->handle);
    if (request->watch != NULL)
        tell_apart(request, *bucket);
    request->next = *bucket;
    *bucket = request;
    pthread_mutex_unlock(&table_lock);
}

struct rl_request *rl_request_take(MPI_Request handle)
{
    pthread_mutex_lock(&table_lock);
    struct rl_request **link = bucket_of(handle);
    while (*link != NULL && (*link)->handle != handle)
        link = &(*link)->next;
    struct rl_request *request = *link;
    if (request != NULL)
        *link = request->next;
    pthread_mutex_unlock(&table_lock);
    return request;
}

uint32_t rl_active_request_on(uint64_t channel)
{
    uint32_t site = 0;
    pthread_mutex_lock(&table_lock);
    for (size_t i = 0; i < BUCKETS; i++)
        for (const struct rl_request *request = buckets[i]; request != NULL;
             request = request->next)
            if (request->active && request->pending.op.channel == channel)
                site = request->site;
    pthread_mutex_unlock(&table_lock);
    return site;
}

void rl_refuse_null_request(uint32_t site)
{
    rl_refuse(site, "invalid-argument",
              "Pass the address of an MPI_Request, and give that to MPI_Wait later.",
              "the place for the request is NULL");
}

void rl_request_enter(struct rl_call *call, uint32_t site, struct rl_request *request)
{
    request->active = !request->persistent;
    if (request->watch != NULL && request->active)
        rl_watch_prepare(request->watch, &request->pending.op);
    rl_enter(call, site, RL_WAIT_NONE, &request->pending, request->active ? 1 : 0);
    request->site = site;
    if (request->watch != NULL && request->active)
        rl_watch_begin(request->watch, &request->pending.op, true);
}

int rl_request_leave(struct rl_call *call, struct rl_request *request, int result,
                     const MPI_Request *handle)
{
    if (result == MPI_SUCCESS) {
        rl_state_request(handle, NULL);
        rl_leave(call, NULL, 0);
        request->handle = *handle;
        if (rl_strict())
            rl_made(*handle);
        rl_request_file(request);
    } else {
        request->pending.op.flags |= RL_OP_WITHDRAWN;
        rl_leave(call, &request->pending, request->active ? 1 : 0);
        rl_request_free(request);
    }
    return result;
}

void rl_report_leaked_requests(void)
{
    for (size_t i = 0; i < BUCKETS; i++)
        for (const struct rl_request *request = buckets[i]; request != NULL;
             request = request->next) {
            if (request->watch != NULL)
                rl_watch_drop_buffers(request->watch);
            rl_reportf(
                (struct rl_report){
                    .kind = "leak",
                    .severity = RL_WARNING,
                    .advice = request->active
                                  ? "Until a wait or a successful test, the operation may not have "
                                    "happened. Each one needs a request of its own."
                                  : NULL,
                    .site = request->site},
                request->active ? "this operation is started but never completed"
                                : "this persistent request is never given to MPI_Request_free");
        }
}
