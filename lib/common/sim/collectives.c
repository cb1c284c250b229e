/* Carries out each member's schedule, with messages that hold no data and need no process. */
#include "sim/algorithms.h"
#include "sim/steps.h"

/* Members that go on only together. */
struct rl_sim_assembly {
    uint64_t key;
    int size;
    int count; /* that have joined; and then, that have been through the switches */
    int first_node, last_node;
    bool is_in_switches;
    struct rl_sim_op *parts[];
};

void rl_sim_join(struct rl_sim *sim, struct rl_sim_op *op, rl_time time,
                 const struct rl_sim_collective *collective)
{
    op->schedule = rl_arena_take(&sim->arena, sizeof *op->schedule);
    rl_plan_collective(&sim->plan, &sim->arena, collective, op->schedule);
    rl_go_on(sim, op, RL_ROUND_BEGINS, time);
}

static void start_send(struct rl_sim *sim, struct rl_sim_op *collective,
                       const struct rl_sim_action *action, rl_time time)
{
    struct rl_sim_op *part = rl_new_part(sim, collective);
    const struct rl_sim_message message = {
        .target = action->peer, .channel = collective->schedule->key, .bytes = action->bytes};
    collective->parts -= rl_sim_send(sim, part, time, message);
}

static void start_assembling(struct rl_sim *sim, struct rl_sim_op *collective,
                             const struct rl_sim_action *action, rl_time time)
{
    struct rl_sim_op *part = rl_new_part(sim, collective);
    /* The simulator's user may have memory of its own under the collective's key. */
    const uint64_t key = ~collective->schedule->key;
    part->assembly =
        rl_arena_find(&sim->arena, key,
                      sizeof *part->assembly + (size_t)action->peer * sizeof(struct rl_sim_op *));
    part->assembly->key = key;
    part->assembly->size = action->peer;
    part->assembly->is_in_switches = action->kind == RL_ACTION_REDUCE_IN_SWITCHES;
    part->message.bytes = action->bytes;
    rl_go_on(sim, part, RL_MEMBER_JOINS, time);
}

/* As in a program, each call takes the overhead, one after another. */
void rl_round_begins(struct rl_sim *sim, struct rl_sim_op *collective)
{
    struct rl_sim_schedule *schedule = collective->schedule;
    rl_time time = rl_sim_now(sim);
    if (schedule->done == schedule->count) {
        rl_arena_give(&sim->arena, schedule->actions);
        rl_arena_give(&sim->arena, schedule);
        rl_go_on(sim, collective, RL_OP_COMPLETES, time);
        return;
    }
    const struct rl_sim_action *action;
    while ((action = &schedule->actions[schedule->done++])->kind != RL_ACTION_WAIT) {
        if (action->kind != RL_ACTION_ASSEMBLE)
            time += sim->plan.machine.network.overhead;
        if (action->kind == RL_ACTION_SEND)
            start_send(sim, collective, action, time);
        else if (action->kind == RL_ACTION_RECEIVE)
            rl_sim_receive(
                sim, rl_new_part(sim, collective), time,
                (struct rl_sim_pattern){.source = action->peer, .channel = schedule->key});
        else
            start_assembling(sim, collective, action, time);
    }
    rl_go_on(sim, rl_new_part(sim, collective), RL_OP_COMPLETES, time);
}

static void dismiss(struct rl_sim *sim, struct rl_sim_assembly *assembly)
{
    for (int i = 0; i < assembly->size; i++)
        rl_go_on(sim, assembly->parts[i], RL_OP_COMPLETES, rl_sim_now(sim));
    rl_arena_forget(&sim->arena, assembly->key);
}

void rl_member_joins(struct rl_sim *sim, struct rl_sim_op *part)
{
    struct rl_sim_assembly *assembly = part->assembly;
    const int node = rl_node_of(&sim->plan, part->process);
    if (assembly->count == 0 || node < assembly->first_node)
        assembly->first_node = node;
    if (node > assembly->last_node)
        assembly->last_node = node;
    assembly->parts[assembly->count++] = part;
    if (assembly->count < assembly->size)
        return;
    if (!assembly->is_in_switches) {
        dismiss(sim, assembly);
        return;
    }
    /* A switch holds only a few fragments, so the vectors stream through it side by side. */
    assembly->count = 0;
    for (int i = 0; i < assembly->size; i++) {
        struct rl_sim_op *each = assembly->parts[i];
        struct rl_route route;
        rl_route_through_switches(&sim->plan.machine, rl_node_of(&sim->plan, each->process),
                                  assembly->first_node, assembly->last_node, &route);
        rl_carry_along(sim, each, &route, each->message.bytes, RL_PART_ARRIVES);
    }
}

void rl_part_arrives(struct rl_sim *sim, struct rl_sim_op *part)
{
    if (++part->assembly->count == part->assembly->size)
        dismiss(sim, part->assembly);
}
