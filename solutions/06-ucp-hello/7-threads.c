/*
 * Stage 6.7 (bonus): a worker for each thread. Make one context for tagged messages, and `count`
 * threads that run at the same time. Thread i makes a worker of its own, calls
 * talk(context, worker, i), and destroys the worker. When all have ended, clean up the context.
 *
 * `count` is at most 8.
 */
#include "lab.h"

#include <pthread.h>
//> begin

struct lane {
    pthread_t thread;
    ucp_context_h context;
    int number;
};

static void *run_lane(void *argument)
{
    const struct lane *lane = argument;
    const ucp_worker_params_t params = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                        .thread_mode = UCS_THREAD_MODE_SINGLE};
    ucp_worker_h worker;
    ucp_worker_create(lane->context, &params, &worker);
    talk(lane->context, worker, lane->number);
    ucp_worker_destroy(worker);
    return NULL;
}
//> end

void run_threads(int count)
{
    //> begin
    /* The workers need no locks, but what they share in the context does. */
    const ucp_params_t params = {.field_mask =
                                     UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED,
                                 .features = UCP_FEATURE_TAG,
                                 .mt_workers_shared = 1};
    ucp_context_h context;
    ucp_init(&params, NULL, &context);

    struct lane lanes[8];
    for (int i = 0; i < count; i++) {
        lanes[i] = (struct lane){.context = context, .number = i};
        pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]);
    }
    for (int i = 0; i < count; i++)
        pthread_join(lanes[i].thread, NULL);
    ucp_cleanup(context);
    //| /* Your code goes here. */
    //> end
}
