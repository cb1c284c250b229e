/*
 * The algorithms, and the sizes at which they take over, are those of Thakur, Rabenseifner and
 * Gropp, "Optimization of Collective Communication Operations in MPICH" (2005).
 */
#include "sim/algorithms.h"

#include "trace/record.h"

enum {
    SHORT_BROADCAST = 12 * 1024,
    SHORT_REDUCTION = 2 * 1024,
    SHORT_ALLGATHER = 80 * 1024, /* for all blocks together, as is the next */
    LONG_VECTOR = 512 * 1024,
    SHORT_BLOCK = 256,
    MEDIUM_BLOCK = 32 * 1024,
    FEW_MEMBERS = 8
};

/* Those who take part, numbered from their root. */
struct team {
    const struct rl_sim_plan *plan;
    struct rl_arena *arena;
    struct rl_sim_schedule *schedule;
    int size;
    int rank;
    int members[RL_MAX_RANKS];
    uint64_t blocks[RL_MAX_RANKS];
};

static void act(const struct team *team, struct rl_sim_action action)
{
    struct rl_sim_schedule *schedule = team->schedule;
    if (schedule->count == schedule->room)
        schedule->actions =
            rl_arena_grow(team->arena, schedule->actions, &schedule->room, sizeof action);
    schedule->actions[schedule->count++] = action;
}

static int wrapped(const struct team *team, int rank)
{
    return rank < 0 ? rank + team->size : rank < team->size ? rank : rank - team->size;
}

static void start_send(const struct team *team, int to, uint64_t bytes)
{
    act(team, (struct rl_sim_action){RL_ACTION_SEND, team->members[wrapped(team, to)], bytes});
}

static void start_receive(const struct team *team, int from)
{
    act(team, (struct rl_sim_action){RL_ACTION_RECEIVE, team->members[wrapped(team, from)], 0});
}

static void end_round(const struct team *team)
{
    act(team, (struct rl_sim_action){.kind = RL_ACTION_WAIT});
}

static void send_to(const struct team *team, int to, uint64_t bytes)
{
    start_send(team, to, bytes);
    end_round(team);
}

static void receive_from(const struct team *team, int from)
{
    start_receive(team, from);
    end_round(team);
}

static void swap(const struct team *team, int to, uint64_t bytes, int from)
{
    start_send(team, to, bytes);
    receive_from(team, from);
}

static bool is_power_of_two(int number)
{
    return (number & (number - 1)) == 0;
}

static int power_of_two_within(int number)
{
    return 1 << (31 - __builtin_clz((unsigned)number));
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static uint64_t sum_of_blocks(const struct team *team, int first, int count)
{
    uint64_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += team->blocks[wrapped(team, first + i)];
    return bytes;
}

static void cut_into_blocks(struct team *team, uint64_t bytes)
{
    const uint64_t size = (uint64_t)team->size;
    for (uint64_t i = 0; i < size; i++)
        team->blocks[i] = bytes / size + (i < bytes % size);
}

/* In a binomial tree, a member's subtree is so many members from itself on, or fewer at the end. */
static int span_of(const struct team *team)
{
    return team->rank != 0 ? team->rank & -team->rank : 2 * power_of_two_within(team->size);
}

/* What crosses an edge of the tree: the whole vector, and the blocks of the subtree beneath. */
static uint64_t over_edge(const struct team *team, uint64_t vector, int child, int span)
{
    return vector + sum_of_blocks(team, child, least(span, team->size - child));
}

static void down_tree(const struct team *team, uint64_t vector)
{
    const int span = span_of(team);
    if (team->rank != 0)
        receive_from(team, team->rank - span);
    for (int step = span / 2; step > 0; step /= 2)
        if (team->rank + step < team->size)
            send_to(team, team->rank + step, over_edge(team, vector, team->rank + step, step));
}

static void up_tree(const struct team *team, uint64_t vector)
{
    const int span = span_of(team);
    for (int step = 1; step < span && team->rank + step < team->size; step *= 2)
        receive_from(team, team->rank + step);
    if (team->rank != 0)
        send_to(team, team->rank - span, over_edge(team, vector, team->rank, span));
}

static void round_ring(const struct team *team)
{
    for (int step = 0; step < team->size - 1; step++)
        swap(team, team->rank + 1, sum_of_blocks(team, team->rank - step, 1), team->rank - 1);
}

/* These two are for a power of two. */
static void gather_by_doubling(const struct team *team)
{
    for (int step = 1; step < team->size; step *= 2)
        swap(team, team->rank ^ step, sum_of_blocks(team, team->rank & -step, step),
             team->rank ^ step);
}

static void scatter_by_halving(const struct team *team)
{
    for (int step = team->size / 2; step > 0; step /= 2)
        swap(team, team->rank ^ step, sum_of_blocks(team, (team->rank ^ step) & -step, step),
             team->rank ^ step);
}

static void allgather(const struct team *team, enum rl_sim_algorithm algorithm)
{
    const bool can_double = is_power_of_two(team->size);
    if (algorithm == RL_BY_SIZE)
        algorithm =
            sum_of_blocks(team, 0, team->size) < (can_double ? LONG_VECTOR : SHORT_ALLGATHER)
                ? RL_RECURSIVE_DOUBLING
                : RL_RING;
    if (algorithm == RL_RING)
        round_ring(team);
    else if (algorithm == RL_RECURSIVE_DOUBLING && can_double)
        gather_by_doubling(team);
    else /* Bruck's */
        for (int step = 1; step < team->size; step *= 2)
            swap(team, team->rank - step,
                 sum_of_blocks(team, team->rank, least(step, team->size - step)),
                 team->rank + step);
}

static void broadcast(struct team *team, uint64_t bytes, enum rl_sim_algorithm algorithm)
{
    if (algorithm == RL_BY_SIZE)
        algorithm = bytes < SHORT_BROADCAST || team->size < FEW_MEMBERS ? RL_BINOMIAL
                                                                        : RL_SCATTER_ALLGATHER;
    cut_into_blocks(team, algorithm == RL_SCATTER_ALLGATHER ? bytes : 0);
    if (algorithm == RL_SCATTER_ALLGATHER) {
        down_tree(team, 0);
        allgather(team, RL_BY_SIZE);
    } else if (algorithm == RL_BINOMIAL) {
        down_tree(team, bytes);
    } else if (team->rank != 0) {
        receive_from(team, 0);
    } else {
        for (int peer = 1; peer < team->size; peer++)
            send_to(team, peer, bytes);
    }
}

/* Among the first members, each odd one hands its vector to the one before it, and stands aside. */
static int extra_members(const struct team *team)
{
    return team->size - power_of_two_within(team->size);
}

/* Makes `core` the power of two that remain. False for one that stands aside. */
static bool fold_in(const struct team *team, uint64_t bytes, struct team *core)
{
    const int extra = extra_members(team), rank = team->rank;
    if (rank < 2 * extra && rank % 2 == 1) {
        send_to(team, rank - 1, bytes);
        return false;
    }
    if (rank < 2 * extra)
        receive_from(team, rank + 1);
    *core = *team;
    core->size -= extra;
    core->rank = rank < 2 * extra ? rank / 2 : rank - extra;
    for (int i = 0; i < core->size; i++)
        core->members[i] = team->members[i < extra ? 2 * i : i + extra];
    cut_into_blocks(core, bytes);
    return true;
}

static void fold_out(const struct team *team, uint64_t bytes)
{
    if (team->rank >= 2 * extra_members(team))
        return;
    if (team->rank % 2 == 1)
        receive_from(team, team->rank - 1);
    else
        send_to(team, team->rank + 1, bytes);
}

static void reduce(struct team *team, uint64_t bytes, enum rl_sim_algorithm algorithm)
{
    if (algorithm == RL_BY_SIZE || algorithm == RL_IN_SWITCHES)
        algorithm = bytes <= SHORT_REDUCTION ? RL_BINOMIAL : RL_RABENSEIFNER;
    cut_into_blocks(team, 0);
    struct team core;
    if (algorithm == RL_BINOMIAL) {
        up_tree(team, bytes);
    } else if (algorithm == RL_RABENSEIFNER) {
        if (!fold_in(team, bytes, &core))
            return;
        scatter_by_halving(&core);
        up_tree(&core, 0);
    } else if (team->rank != 0) {
        send_to(team, 0, bytes);
    } else {
        for (int peer = 1; peer < team->size; peer++)
            receive_from(team, peer);
    }
}

static void allreduce(struct team *team, uint64_t bytes, enum rl_sim_algorithm algorithm)
{
    if (algorithm == RL_BY_SIZE || algorithm == RL_IN_SWITCHES)
        algorithm = bytes <= SHORT_REDUCTION ? RL_RECURSIVE_DOUBLING : RL_RABENSEIFNER;
    if (algorithm == RL_BINOMIAL) {
        reduce(team, bytes, RL_BINOMIAL);
        broadcast(team, bytes, RL_BINOMIAL);
        return;
    }
    if (algorithm == RL_RING) {
        cut_into_blocks(team, bytes);
        round_ring(team);
        round_ring(team);
        return;
    }
    struct team core;
    if (fold_in(team, bytes, &core)) {
        if (algorithm == RL_RABENSEIFNER) {
            scatter_by_halving(&core);
            gather_by_doubling(&core);
        } else {
            for (int step = 1; step < core.size; step *= 2)
                swap(&core, core.rank ^ step, bytes, core.rank ^ step);
        }
    }
    fold_out(team, bytes);
}

/* Makes `node` the members on this one's node, and returns how many nodes have any. */
static int split_by_node(const struct team *team, struct team *node)
{
    bool has_member[RL_MAX_RANKS] = {false};
    int nodes = 0;
    *node = *team;
    node->size = 0;
    for (int i = 0; i < team->size; i++) {
        const int home = rl_node_of(team->plan, team->members[i]);
        nodes += !has_member[home];
        has_member[home] = true;
        if (i == team->rank)
            node->rank = node->size;
        if (home == rl_node_of(team->plan, team->members[team->rank]))
            node->members[node->size++] = team->members[i];
    }
    return nodes;
}

/* Each node reduces to its first member, which speaks for it. False if the hosts must do it all. */
static bool reduce_in_switches(const struct team *team, const struct rl_sim_collective *collective,
                               enum rl_sim_algorithm algorithm)
{
    if (!team->plan->machine.network.reduces || collective->needs_hosts ||
        (algorithm != RL_BY_SIZE && algorithm != RL_IN_SWITCHES))
        return false;
    struct team node;
    const int nodes = split_by_node(team, &node);
    if (nodes == 1)
        return false;
    reduce(&node, collective->bytes, RL_BY_SIZE);
    if (node.rank == 0) {
        act(team, (struct rl_sim_action){RL_ACTION_REDUCE_IN_SWITCHES, nodes, collective->bytes});
        end_round(team);
    }
    if (collective->kind != RL_SIM_REDUCE)
        broadcast(&node, collective->bytes, RL_BY_SIZE);
    return true;
}

static void exchange(const struct team *team, const uint64_t *gives, const uint64_t *takes)
{
    for (int step = 1; step < team->size; step++)
        if (gives[wrapped(team, team->rank + step)] != RL_SIM_NO_MESSAGE)
            start_send(team, team->rank + step, gives[wrapped(team, team->rank + step)]);
    for (int step = 1; step < team->size; step++)
        if (takes[wrapped(team, team->rank - step)] != RL_SIM_NO_MESSAGE)
            start_receive(team, team->rank - step);
    end_round(team);
}

static void pair_by_pair(const struct team *team)
{
    for (int step = 1; step < team->size; step++)
        swap(team, team->rank + step, sum_of_blocks(team, team->rank + step, 1), team->rank - step);
}

static void alltoall(const struct team *team, uint64_t block, enum rl_sim_algorithm algorithm)
{
    if (algorithm == RL_BY_SIZE && block <= SHORT_BLOCK && team->size >= FEW_MEMBERS)
        algorithm = RL_BRUCK;
    else if (algorithm == RL_BY_SIZE)
        algorithm = block <= MEDIUM_BLOCK ? RL_LINEAR : RL_PAIRWISE;
    if (algorithm == RL_LINEAR)
        exchange(team, team->blocks, team->blocks);
    else if (algorithm == RL_PAIRWISE)
        pair_by_pair(team);
    else
        for (int step = 1; step < team->size; step *= 2) {
            uint64_t blocks = 0;
            for (int distance = 1; distance < team->size; distance++)
                blocks += (distance & step) != 0;
            swap(team, team->rank + step, blocks * block, team->rank - step);
        }
}

static void scan(const struct team *team, uint64_t bytes)
{
    for (int step = 1; step < team->size; step *= 2) {
        if (team->rank + step < team->size)
            start_send(team, team->rank + step, bytes);
        if (team->rank >= step)
            start_receive(team, team->rank - step);
        end_round(team);
    }
}

static void follow_algorithm(struct team *team, const struct rl_sim_collective *collective)
{
    const struct rl_collective_algorithms *chosen = &team->plan->machine.collectives;
    const uint64_t bytes = collective->bytes;
    switch (collective->kind) {
    case RL_SIM_START_OR_END:
        act(team, (struct rl_sim_action){RL_ACTION_ASSEMBLE, team->size, 0});
        end_round(team);
        break;
    case RL_SIM_BARRIER:
        if (!reduce_in_switches(team, collective, chosen->allreduce))
            for (int step = 1; step < team->size; step *= 2) /* dissemination */
                swap(team, team->rank + step, 0, team->rank - step);
        break;
    case RL_SIM_BROADCAST:
        broadcast(team, bytes, chosen->broadcast);
        break;
    case RL_SIM_REDUCE:
        if (!reduce_in_switches(team, collective, chosen->reduce))
            reduce(team, bytes, chosen->reduce);
        break;
    case RL_SIM_ALLREDUCE:
        if (!reduce_in_switches(team, collective, chosen->allreduce))
            allreduce(team, bytes, chosen->allreduce);
        break;
    case RL_SIM_SCAN:
        scan(team, bytes);
        break;
    case RL_SIM_GATHER:
        up_tree(team, 0);
        break;
    case RL_SIM_SCATTER:
        down_tree(team, 0);
        break;
    case RL_SIM_ALLGATHER:
        allgather(team, chosen->allgather);
        break;
    case RL_SIM_REDUCE_SCATTER:
        if (is_power_of_two(team->size) && sum_of_blocks(team, 0, team->size) < LONG_VECTOR)
            scatter_by_halving(team);
        else
            pair_by_pair(team);
        break;
    case RL_SIM_ALLTOALL:
        alltoall(team, bytes, chosen->alltoall);
        break;
    case RL_SIM_EXCHANGE:
        exchange(team, collective->gives, collective->takes);
        break;
    }
}

void rl_plan_collective(const struct rl_sim_plan *plan, struct rl_arena *arena,
                        const struct rl_sim_collective *collective,
                        struct rl_sim_schedule *schedule)
{
    const int size = collective->size;
    const int root = collective->kind != RL_SIM_EXCHANGE ? collective->root : 0;
    struct team team = {.plan = plan,
                        .arena = arena,
                        .schedule = schedule,
                        .size = size,
                        .rank = (collective->rank - root + size) % size};
    for (int i = 0; i < size; i++) {
        team.members[i] = collective->members[(i + root) % size];
        team.blocks[i] = collective->blocks != NULL ? collective->blocks[i] : collective->bytes;
    }
    schedule->key = collective->key;
    follow_algorithm(&team, collective);
}
