/*
 * The order in which a process's transfers use its links.
 *
 *     requests -> outbox -> a lane for each target -> flow      replies -> a lane of their own
 *
 * A lane carries one transfer at a time, as a connection does. A short transfer also holds the
 * outbox until it has left, since its sender copies it out. Long ones to different targets go
 * side by side.
 */
#include "sim/steps.h"

struct rl_sim_outbox {
    struct rl_sim_queue waiting;
    bool is_held;
};

enum lane {
    REQUESTS,
    REPLIES,
    LANES
};

void rl_transfers_begin(struct rl_sim *sim)
{
    const size_t processes = (size_t)sim->plan.processes;
    sim->outboxes = rl_arena_take(&sim->arena, processes * sizeof *sim->outboxes);
    sim->lanes = rl_arena_take(&sim->arena, processes * processes * LANES * sizeof *sim->lanes);
}

static void start(struct rl_sim *sim, struct rl_sim_op *op)
{
    struct rl_route route;
    rl_route_between(&sim->plan, op->transfer.from, op->transfer.to, &route);
    op->transfer.latency = route.latency;
    rl_start_flow(&sim->flows, &op->flow, &route, op->transfer.bytes);
}

/* True if it starts at once. */
static bool enter_lane(struct rl_sim *sim, struct rl_sim_op *op, enum lane lane)
{
    struct rl_sim_transfer *transfer = &op->transfer;
    transfer->lane =
        &sim->lanes[(transfer->from * sim->plan.processes + transfer->to) * LANES + lane];
    rl_enqueue(transfer->lane, op);
    if (transfer->lane->first != op)
        return false;
    start(sim, op);
    return true;
}

static void empty_outbox(struct rl_sim *sim, int process)
{
    struct rl_sim_outbox *outbox = &sim->outboxes[process];
    /* A switch has a port for each neighbour. */
    const bool has_one_port = process < sim->plan.ranks;
    while (!outbox->is_held && outbox->waiting.first != NULL) {
        struct rl_sim_op *op = rl_dequeue(&outbox->waiting, NULL);
        outbox->is_held = op->transfer.holds_outbox =
            enter_lane(sim, op, REQUESTS) && has_one_port &&
            op->transfer.bytes <= sim->plan.machine.network.eager_limit;
    }
}

void rl_carry_request(struct rl_sim *sim, struct rl_sim_op *op, int from, int to, uint64_t bytes,
                      enum rl_sim_step step)
{
    op->step = step;
    op->transfer = (struct rl_sim_transfer){.from = from, .to = to, .bytes = bytes};
    rl_enqueue(&sim->outboxes[from].waiting, op);
    empty_outbox(sim, from);
}

void rl_carry_reply(struct rl_sim *sim, struct rl_sim_op *op, int from, int to, uint64_t bytes,
                    enum rl_sim_step step)
{
    op->step = step;
    op->transfer = (struct rl_sim_transfer){.from = from, .to = to, .bytes = bytes};
    enter_lane(sim, op, REPLIES);
}

void rl_carry_along(struct rl_sim *sim, struct rl_sim_op *op, const struct rl_route *route,
                    uint64_t bytes, enum rl_sim_step step)
{
    op->step = step;
    op->transfer = (struct rl_sim_transfer){.latency = route->latency};
    rl_start_flow(&sim->flows, &op->flow, route, bytes);
}

void rl_transfer_has_left(struct rl_sim *sim, struct rl_sim_op *op)
{
    const struct rl_sim_transfer *transfer = &op->transfer;
    rl_end_flow(&sim->flows, &op->flow);
    rl_go_on(sim, op, op->step, rl_sim_now(sim) + transfer->latency);
    if (transfer->lane == NULL)
        return;
    rl_dequeue(transfer->lane, NULL);
    if (transfer->lane->first != NULL)
        start(sim, transfer->lane->first);
    if (transfer->holds_outbox) {
        sim->outboxes[transfer->from].is_held = false;
        empty_outbox(sim, transfer->from);
    }
}
