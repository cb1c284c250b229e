/*
 * The order in which a process's transfers use its links. Requests to one target share a lane, and
 * the replies to it another. A lane carries one transfer at a time, as a connection does. A short
 * request also holds up those to other targets, for the time in which its sender copies it out.
 */
#include "sim/steps.h"

enum lane {
    REQUESTS,
    REPLIES,
    LANES
};

void rl_transfers_begin(struct rl_sim *sim)
{
    const size_t processes = (size_t)sim->plan.processes;
    sim->copied_out = rl_arena_take(&sim->arena, processes * sizeof *sim->copied_out);
    sim->lanes = rl_arena_take(&sim->arena, processes * processes * LANES * sizeof *sim->lanes);
}

static struct rl_sim_transfer transfer_of(struct rl_sim *sim, int from, int to, enum lane lane,
                                          uint64_t bytes, enum rl_sim_step step)
{
    return (struct rl_sim_transfer){
        .from = from,
        .to = to,
        .bytes = bytes,
        .lane = &sim->lanes[(from * sim->plan.processes + to) * LANES + lane],
        .then = step};
}

static void start(struct rl_sim *sim, struct rl_sim_op *op)
{
    struct rl_route route;
    rl_route_between(&sim->plan, op->transfer.from, op->transfer.to, &route);
    op->transfer.latency = route.latency;
    rl_start_flow(&sim->flows, &op->flow, &route, op->transfer.bytes);
}

void rl_enter_lane(struct rl_sim *sim, struct rl_sim_op *op)
{
    rl_enqueue(op->transfer.lane, op);
    if (op->transfer.lane->first == op)
        start(sim, op);
}

static rl_time copying_time(const struct rl_sim_plan *plan, int from, int to, uint64_t bytes)
{
    const struct rl_machine *machine = &plan->machine;
    if (bytes > machine->network.eager_limit)
        return 0;
    if (from < plan->ranks && to < plan->ranks && rl_node_of(plan, from) == rl_node_of(plan, to))
        return rl_time_of((double)bytes / machine->memory.core_bandwidth);
    /* A switch, and a node of a torus, have a port for each neighbour. */
    const bool has_one_port = from < plan->ranks && machine->network.shape != RL_TORUS;
    return has_one_port ? rl_time_of((double)bytes / machine->network.bandwidth) : 0;
}

void rl_carry_request(struct rl_sim *sim, struct rl_sim_op *op, int from, int to, uint64_t bytes,
                      enum rl_sim_step step)
{
    op->transfer = transfer_of(sim, from, to, REQUESTS, bytes, step);
    rl_time *free_at = &sim->copied_out[from];
    if (*free_at < rl_sim_now(sim))
        *free_at = rl_sim_now(sim);
    rl_go_on(sim, op, RL_REQUEST_ENTERS_LANE, *free_at);
    *free_at += copying_time(&sim->plan, from, to, bytes);
}

void rl_carry_reply(struct rl_sim *sim, struct rl_sim_op *op, int from, int to, uint64_t bytes,
                    enum rl_sim_step step)
{
    op->transfer = transfer_of(sim, from, to, REPLIES, bytes, step);
    rl_enter_lane(sim, op);
}

void rl_carry_along(struct rl_sim *sim, struct rl_sim_op *op, const struct rl_route *route,
                    uint64_t bytes, enum rl_sim_step step)
{
    op->transfer = (struct rl_sim_transfer){.latency = route->latency, .then = step};
    rl_start_flow(&sim->flows, &op->flow, route, bytes);
}

void rl_transfer_has_left(struct rl_sim *sim, struct rl_sim_op *op)
{
    struct rl_sim_queue *lane = op->transfer.lane;
    rl_end_flow(&sim->flows, &op->flow);
    rl_go_on(sim, op, op->transfer.then, rl_sim_now(sim) + op->transfer.latency);
    if (op->sender != NULL)
        rl_go_on(sim, op->sender, RL_OP_COMPLETES, rl_sim_now(sim));
    if (lane == NULL)
        return;
    rl_dequeue(lane, NULL);
    if (lane->first != NULL)
        start(sim, lane->first);
}
