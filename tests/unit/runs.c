#include "runs.h"

enum {
    STEPS = 70,
    CHANNEL = RL_CHANNEL_WORLD,
    BYTES = 24,
    FIRST_FLAG = 4096,
    NONE = 0 /* no node has this number */
};

struct sent {
    int from, to, node;
    struct rl_op op;
    int posting; /* the START of the receive that has matched it */
    bool is_finished;
};

struct posted {
    int process, node;
    struct rl_op op;
    int message; /* that it has matched, or -1 */
    bool is_finished;
};

struct effect {
    int origin, target, node;
    struct rl_remote_access access;
    bool is_flag, is_polled;
};

struct player {
    struct random_run *run;
    int latest[RUN_PROCESSES];
    uint64_t ids[RUN_PROCESSES], fenced[RUN_PROCESSES];
    uint32_t sites;
    uint32_t published[RUN_PROCESSES][RUN_PROCESSES];
    struct sent sent[STEPS];
    struct posted posted[STEPS];
    struct effect effects[STEPS];
    int sent_count, posted_count, effect_count;
};

static int pick(struct player *player, int count)
{
    return rl_random_int(&player->run->random, 0, count - 1);
}

static int new_node(struct random_run *run)
{
    const int node = ++run->node_count;
    g_assert(node < RUN_NODES);
    run->reaches[node][node] = true;
    return node;
}

static void connect_nodes(struct random_run *run, int from, int to)
{
    if (from != NONE)
        run->reaches[from][to] = true;
}

static int emit(struct player *player, int process, union rl_any_record *record)
{
    const int node = new_node(player->run);
    connect_nodes(player->run, player->latest[process], node);
    record->head.process = (uint32_t)process;
    record->head.time = (uint64_t)node;
    g_ptr_array_add(player->run->records[process], g_memdup2(record, record->head.size));
    return player->latest[process] = node;
}

static int emit_op(struct player *player, int process, enum rl_record_kind kind, struct rl_op op)
{
    union rl_any_record record;
    record.op = (struct rl_op_record){RL_HEAD(kind, record.op), op};
    return emit(player, process, &record);
}

static int emit_list(struct player *player, int process, union rl_any_record *record,
                     const void *item)
{
    const size_t start = rl_record_fixed_size(record->head.kind);
    const size_t size = rl_record_item_size(record->head.kind);
    memcpy(record->bytes + start, item, size);
    record->list.list.count = 1;
    record->head.text = (uint16_t)start;
    record->head.size = (uint16_t)(start + size);
    return emit(player, process, record);
}

/* MPI's rule: each message, in its sender's order, goes to the first posted receive that fits. */
static void match(struct player *player)
{
    for (int i = 0; i < player->sent_count; i++) {
        struct sent *message = &player->sent[i];
        for (int k = 0; message->posting == NONE && k < player->posted_count; k++) {
            struct posted *posted = &player->posted[k];
            if (posted->process == message->to && posted->message < 0 &&
                (posted->op.peer == RL_PEER_ANY || posted->op.peer == message->from) &&
                ((posted->op.flags & RL_OP_ANY_TAG) || posted->op.tag == message->op.tag)) {
                posted->message = i;
                message->posting = posted->node;
            }
        }
    }
}

static void start_send(struct player *player, int process)
{
    const struct rl_op op = {.id = ++player->ids[process],
                             .channel = CHANNEL,
                             .kind = RL_OP_SEND,
                             .peer = pick(player, RUN_PROCESSES),
                             .tag = (uint64_t)pick(player, 2),
                             .flags = pick(player, 3) == 0 ? RL_OP_SYNCHRONOUS : 0};
    player->sent[player->sent_count++] =
        (struct sent){process, op.peer, emit_op(player, process, RL_REC_START, op), .op = op};
    match(player);
}

/* It fits some message that is waiting, if there is one, so that most receives come to an end. */
static void post_receive(struct player *player, int process)
{
    struct rl_op op = {.channel = CHANNEL, .kind = RL_OP_RECV, .peer = pick(player, RUN_PROCESSES)};
    for (int i = 0; i < player->sent_count; i++) {
        const struct sent *message = &player->sent[i];
        if (message->posting == NONE && pick(player, 2) == 0) {
            process = message->to;
            op.peer = message->from;
            op.tag = message->op.tag;
        }
    }
    op.id = ++player->ids[process];
    if (pick(player, 4) == 0)
        op.peer = RL_PEER_ANY;
    if (pick(player, 4) == 0)
        op.flags = RL_OP_ANY_TAG;
    player->posted[player->posted_count++] =
        (struct posted){process, emit_op(player, process, RL_REC_START, op), op, .message = -1};
    match(player);
}

static void finish_receive(struct player *player, struct posted *posted)
{
    if (posted->message < 0 || posted->is_finished)
        return;
    const struct sent *message = &player->sent[posted->message];
    struct rl_op op = posted->op;
    op.peer = message->from;
    op.tag = message->op.tag;
    const int node = emit_op(player, posted->process, RL_REC_FINISH, op);
    connect_nodes(player->run, message->node, node);
    player->run->send_of[node] = message->node;
    posted->is_finished = true;
}

static void finish_send(struct player *player, struct sent *message)
{
    const bool waits = message->op.flags & RL_OP_SYNCHRONOUS;
    if (message->is_finished || (waits && message->posting == NONE))
        return;
    const int node = emit_op(player, message->from, RL_REC_FINISH, message->op);
    connect_nodes(player->run, waits ? message->posting : NONE, node);
    message->is_finished = true;
}

static void meet(struct player *player)
{
    static const uint32_t directions[] = {0, RL_OP_TO_ROOT, RL_OP_FROM_ROOT};
    const int root = pick(player, RUN_PROCESSES);
    struct rl_op op = {.channel = CHANNEL,
                       .kind = RL_OP_COLLECTIVE,
                       .peer = RL_PEER_NONE,
                       .tag = (uint64_t)root + 1,
                       .flags = directions[pick(player, 3)]};
    int starts[RUN_PROCESSES];
    for (int process = 0; process < RUN_PROCESSES; process++) {
        op.id = ++player->ids[process];
        starts[process] = emit_op(player, process, RL_REC_START, op);
    }
    for (int to = 0; to < RUN_PROCESSES; to++) {
        op.id = player->ids[to];
        const int node = emit_op(player, to, RL_REC_FINISH, op);
        for (int from = 0; from < RUN_PROCESSES; from++)
            if (op.flags == 0 || (op.flags == RL_OP_TO_ROOT ? to : from) == root)
                connect_nodes(player->run, starts[from], node);
    }
}

static uint32_t new_site(struct player *player, int process, uint32_t flags)
{
    union rl_any_record record;
    record.site = (struct rl_site_record){RL_HEAD(RL_REC_SITE, record.site), .api = RL_API_MPI,
                                          .flags = RL_SITE_WATCHED | RL_SITE_SOURCE_READ | flags};
    record.head.site = ++player->sites;
    emit(player, process, &record);
    return player->sites;
}

static struct rl_range some_bytes(struct player *player)
{
    const uint64_t start = 1 + (uint64_t)pick(player, BYTES);
    return (struct rl_range){start, start + 1 + (uint64_t)pick(player, 3)};
}

static struct rl_range flag_of(int effect)
{
    return (struct rl_range){FIRST_FLAG + (uint64_t)effect, FIRST_FLAG + (uint64_t)effect + 1};
}

static void reach(struct player *player, int origin, bool is_flag)
{
    const int target = pick(player, RUN_PROCESSES);
    const bool writes = is_flag || pick(player, 2) == 0;
    const struct rl_range range = is_flag ? flag_of(player->effect_count) : some_bytes(player);
    const uint32_t site = new_site(player, origin, 0);
    union rl_any_record record;
    record.remote = (struct rl_remote_access_record){
        .head = {.kind = RL_REC_REMOTE_ACCESS, .site = site},
        .access = {.id = ++player->ids[origin],
                   .after_writes = player->fenced[origin],
                   .after_reads = player->fenced[origin],
                   .target = target,
                   .flags = (writes ? RL_ACCESS_WRITES : 0) | (is_flag ? RL_ACCESS_WORDS : 0),
                   .publication = is_flag ? ++player->published[origin][target] : 0}};
    const int start = emit_list(player, origin, &record, &range);
    const int node = new_node(player->run);
    connect_nodes(player->run, start, node);
    for (const struct effect *e = player->effects; e < player->effects + player->effect_count; e++)
        if (e->origin == origin && e->target == target && e->access.id <= player->fenced[origin])
            connect_nodes(player->run, e->node, node);
    player->effects[player->effect_count++] =
        (struct effect){origin, target, node, record.remote.access, .is_flag = is_flag};
    const struct run_access access = {origin, site, target, range, writes, node};
    if (!is_flag)
        g_array_append_val(player->run->accesses, access);
}

static int touch(struct player *player, int process, struct rl_local_access local)
{
    union rl_any_record record;
    record.list = (struct rl_list_record){.head.kind = RL_REC_LOCAL_ACCESSES};
    local.owner = process;
    return emit_list(player, process, &record, &local);
}

static void load_or_store(struct player *player, int process)
{
    struct run_access access = {process, new_site(player, process, 0), process, some_bytes(player),
                                .writes = pick(player, 2) == 0};
    access.node = touch(player, process,
                        (struct rl_local_access){access.range, access.site,
                                                 .flags = access.writes ? RL_ACCESS_WRITES : 0});
    g_array_append_val(player->run->accesses, access);
}

static void poll_flag(struct player *player, int index)
{
    struct effect *flag = &player->effects[index];
    if (!flag->is_flag || flag->is_polled)
        return;
    flag->is_polled = true;
    const uint32_t site = new_site(player, flag->target, RL_SITE_IN_WAITING_LOOP);
    union rl_any_record record;
    record.list = (struct rl_list_record){.head.kind = RL_REC_SEEN, .target = flag->target};
    emit_list(player, flag->target, &record,
              &(struct rl_seen){(uint32_t)flag->origin, flag->access.publication});
    connect_nodes(player->run, flag->node,
                  touch(player, flag->target,
                        (struct rl_local_access){flag_of(index), site, .flags = RL_ACCESS_WORDS}));
}

static void flush(struct player *player, int origin)
{
    const int peer = pick(player, 2) == 0 ? RL_PEER_ANY : pick(player, RUN_PROCESSES);
    const bool is_local = pick(player, 3) == 0;
    union rl_any_record record;
    record.ordering = (struct rl_ordering_record){
        RL_HEAD(RL_REC_ORDERING, record.ordering),
        {is_local ? RL_COMPLETES_READS : RL_COMPLETES_ALL, peer, .value = player->ids[origin]}};
    const int node = emit(player, origin, &record);
    for (const struct effect *e = player->effects; e < player->effects + player->effect_count; e++)
        if (e->origin == origin && (peer == RL_PEER_ANY || e->target == peer) &&
            !(is_local && (e->access.flags & RL_ACCESS_WRITES)))
            connect_nodes(player->run, e->node, node);
}

static void use_memory(struct player *player, int process)
{
    const int choice = pick(player, 12);
    if (choice < 2)
        reach(player, process, false);
    else if (choice < 4)
        load_or_store(player, process);
    else if (choice < 6)
        flush(player, process);
    else if (choice < 8)
        player->fenced[process] = player->ids[process];
    else if (choice < 10 || player->effect_count == 0)
        reach(player, process, true);
    else
        poll_flag(player, pick(player, player->effect_count));
}

static void communicate(struct player *player, int process)
{
    const int choice = pick(player, 13);
    if (choice < 3)
        start_send(player, process);
    else if (choice < 6)
        post_receive(player, process);
    else if (choice < 10 && player->posted_count > 0)
        finish_receive(player, &player->posted[pick(player, player->posted_count)]);
    else if (choice < 12 && player->sent_count > 0)
        finish_send(player, &player->sent[pick(player, player->sent_count)]);
    else if (choice == 12)
        meet(player);
}

static void close_graph(struct random_run *run)
{
    for (int via = 1; via <= run->node_count; via++)
        for (int from = 1; from <= run->node_count; from++)
            for (int to = 1; run->reaches[from][via] && to <= run->node_count; to++)
                run->reaches[from][to] |= run->reaches[via][to];
}

struct random_run *random_run_new(uint64_t seed, bool touches_memory)
{
    struct random_run *run = g_new0(struct random_run, 1);
    run->random.state = seed;
    run->accesses = g_array_new(false, false, sizeof(struct run_access));
    g_autofree struct player *player = g_new0(struct player, 1);
    player->run = run;
    for (int process = 0; process < RUN_PROCESSES; process++) {
        run->records[process] = g_ptr_array_new_with_free_func(g_free);
        union rl_any_record record;
        record.channel = (struct rl_channel_record){RL_HEAD(RL_REC_GROUP, record.channel),
                                                    {CHANNEL, 0, {{(1 << RUN_PROCESSES) - 1}}}};
        emit(player, process, &record);
    }
    for (int step = 0; step < STEPS; step++)
        (touches_memory && pick(player, 3) > 0 ? use_memory
                                               : communicate)(player, pick(player, RUN_PROCESSES));
    for (int i = 0; i < player->posted_count; i++)
        finish_receive(player, &player->posted[i]);
    close_graph(run);
    return run;
}

void random_run_free(struct random_run *run)
{
    for (int process = 0; process < RUN_PROCESSES; process++)
        g_ptr_array_unref(run->records[process]);
    g_array_unref(run->accesses);
    g_free(run);
}

void random_run_feed(const struct random_run *run, rl_order *order, uint64_t seed)
{
    rl_random random = {seed};
    guint fed[RUN_PROCESSES] = {0}, left = 0;
    for (int process = 0; process < RUN_PROCESSES; process++)
        left += run->records[process]->len;
    while (left > 0) {
        const int process = rl_random_int(&random, 0, RUN_PROCESSES - 1);
        for (int burst = rl_random_int(&random, 1, 30);
             burst > 0 && fed[process] < run->records[process]->len; burst--, left--)
            rl_order_add(order, run->records[process]->pdata[fed[process]++]);
        rl_order_advance(order);
    }
}
