#include "machine/ucp/arrivals.h"

static const struct rl_sim_message *next_message(const struct worker *worker)
{
    return rl_find_message((struct rl_sim_pattern){
        RL_SIM_ANY_SOURCE, name_in(ARRIVALS_CHANNEL, worker->id), 0, UINT64_MAX});
}

static void take(struct worker *worker, const struct rl_sim_message *message)
{
    const bool is_whole = !message->is_synchronous && is_eager(message->bytes);
    struct arrival *arrival = rl_probe_memory(sizeof *arrival + message->bytes);
    arrival->worker = worker;
    arrival->envelope.tag = message->tag;
    arrival->sender = sender_of(message);
    arrival->size = message->bytes;
    rl_claim_message(message);
    receive_really(worker, message, arrival->bytes);
    if (!is_whole && is_fetched_later(arrival))
        arrival->announced = message;
    else
        rl_start_claimed_receive(&arrival->activity, message);
    TAILQ_INSERT_TAIL(&worker->arrivals, arrival, in_queue);
    if (is_whole)
        rl_await_all((struct rl_activity *[]){&arrival->activity}, 1);
}

static bool is_held_up(const struct arrival *arrival)
{
    const struct arrival *earlier = TAILQ_FIRST(&arrival->worker->arrivals);
    while (earlier->sender != arrival->sender)
        earlier = TAILQ_NEXT(earlier, in_queue);
    return earlier != arrival || (arrival->announced == NULL && !arrival->activity.is_complete);
}

/* One sender's keep their order. */
static struct arrival *next_ready(const struct worker *worker)
{
    struct arrival *arrival = TAILQ_FIRST(&worker->arrivals);
    while (arrival != NULL && is_held_up(arrival))
        arrival = TAILQ_NEXT(arrival, in_queue);
    return arrival;
}

bool has_arrivals(const struct worker *worker)
{
    return next_ready(worker) != NULL || next_message(worker) != NULL;
}

unsigned deliver_arrivals(struct worker *worker)
{
    for (const struct rl_sim_message *message; (message = next_message(worker)) != NULL;)
        take(worker, message);
    unsigned count = 0;
    for (struct arrival *arrival; (arrival = next_ready(worker)) != NULL; count++) {
        TAILQ_REMOVE(&worker->arrivals, arrival, in_queue);
        if (arrival->envelope.kind == ACTIVE_MESSAGE)
            handle_active_message(arrival);
        else if (arrival->envelope.kind == STREAM_DATA)
            add_to_stream(arrival);
        else
            handle_connection(arrival);
    }
    return count;
}
