#include "order/wildcards.h"

#include "order/messages.h"

#define NEVER UINT64_MAX

struct send {
    uint64_t channel;
    uint64_t tag;
    uint64_t id;
    uint64_t taker;    /* the receive's id, which grows with posting; or NEVER */
    uint32_t taken_at; /* the tick of that one's FINISH */
    uint32_t after;    /* the receiver's latest tick that comes before it */
    int from;
};

/* What a receive accepts. */
struct pattern {
    uint64_t channel;
    uint64_t tag;
    uint64_t ignore;
};

struct receive {
    struct pattern pattern;
    uint64_t id;
    uint32_t finished_at;
    guint match;
};

struct inbox {
    bool has_wildcards;
    GArray *sends;
    GArray *receives; /* only the wildcards */
};

struct rl_wildcards {
    int processes;
    size_t sends;
    GArray *matches;
    /* Of the latest message, until the FINISH that follows it gives them their tick. */
    bool has_new_send, has_new_receive;
    struct inbox inboxes[];
};

rl_wildcards *rl_wildcards_new(int processes)
{
    rl_wildcards *wildcards =
        g_malloc0(sizeof *wildcards + (size_t)processes * sizeof(struct inbox));
    wildcards->processes = processes;
    wildcards->matches = g_array_new(false, false, sizeof(struct rl_wildcard_match));
    for (int process = 0; process < processes; process++)
        wildcards->inboxes[process] =
            (struct inbox){.sends = g_array_new(false, false, sizeof(struct send)),
                           .receives = g_array_new(false, false, sizeof(struct receive))};
    return wildcards;
}

void rl_wildcards_free(rl_wildcards *wildcards)
{
    for (int process = 0; process < wildcards->processes; process++) {
        g_array_unref(wildcards->inboxes[process].sends);
        g_array_unref(wildcards->inboxes[process].receives);
    }
    g_array_unref(wildcards->matches);
    g_free(wildcards);
}

bool rl_wildcards_are_cut(const rl_wildcards *wildcards)
{
    return wildcards->sends >= RL_MOST_WILDCARD_MESSAGES ||
           wildcards->matches->len >= RL_MOST_WILDCARD_MESSAGES;
}

/* A stream has one sender, and an active message's handler is no receive of the program's. */
static bool is_wildcard(const struct rl_op *op)
{
    return (op->kind == RL_OP_RECV || op->kind == RL_OP_PROBE) && op->peer == RL_PEER_ANY &&
           !(op->flags & RL_OP_NESTED) && op->channel != RL_CHANNEL_UNKNOWN &&
           op->channel != RL_CHANNEL_UCP_STREAM && op->channel != RL_CHANNEL_UCP_AM;
}

#define LAST(type, array) (&g_array_index(array, type, (array)->len - 1))

void rl_wildcards_event(rl_wildcards *wildcards, const union rl_any_record *record,
                        const struct rl_timestamp *now)
{
    struct inbox *inbox = &wildcards->inboxes[record->head.process];
    if (record->head.kind == RL_REC_START)
        inbox->has_wildcards |= is_wildcard(&record->op.op);
    /* Ticks are those of a process's first thread, so another's receive gets no rivals. */
    const bool is_first = now->point.actor == record->head.process;
    if (wildcards->has_new_send && is_first)
        LAST(struct send, inbox->sends)->taken_at = now->point.tick;
    if (wildcards->has_new_receive && is_first)
        LAST(struct receive, inbox->receives)->finished_at = now->point.tick;
    wildcards->has_new_send = wildcards->has_new_receive = false;
}

static uint32_t latest_tick(const struct rl_timestamp *timestamp, uint32_t actor)
{
    if (timestamp->point.actor == actor)
        return timestamp->point.tick;
    const struct rl_vector_clock *clock = timestamp->clock;
    return clock != NULL && actor < clock->size ? clock->ticks[actor] : 0;
}

static void keep_send(rl_wildcards *wildcards, const struct rl_message_end *end, int to,
                      uint64_t taker)
{
    const struct send send = {end->op.channel,
                              end->op.tag,
                              end->op.id,
                              taker,
                              .taken_at = UINT32_MAX,
                              .after = latest_tick(&end->start, (uint32_t)to),
                              .from = end->process};
    g_array_append_val(wildcards->inboxes[to].sends, send);
    wildcards->sends++;
}

bool rl_wildcards_message(rl_wildcards *wildcards, const struct rl_message_end *send,
                          const struct rl_message_end *receive)
{
    struct inbox *inbox = &wildcards->inboxes[receive->process];
    const struct rl_op *op = &receive->op;
    if (!inbox->has_wildcards || rl_wildcards_are_cut(wildcards))
        return false;
    wildcards->has_new_send = op->kind == RL_OP_RECV;
    if (wildcards->has_new_send)
        keep_send(wildcards, send, receive->process, op->id);
    if (!is_wildcard(op))
        return false;
    const uint64_t ignore = op->flags & RL_OP_ANY_TAG ? UINT64_MAX : op->ignore;
    const struct receive kept = {
        {op->channel, op->tag & ~ignore, ignore}, op->id, .match = wildcards->matches->len};
    const struct rl_wildcard_match match = {receive->process, op->site,
                                            op->api == RL_API_MPI ? op->sequence : 0,
                                            .sender = send->process};
    g_array_append_val(inbox->receives, kept);
    g_array_append_val(wildcards->matches, match);
    return wildcards->has_new_receive = true;
}

static void keep_unreceived(rl_wildcards *wildcards, const rl_order *order)
{
    GHashTableIter mailboxes;
    g_hash_table_iter_init(&mailboxes, order->messages->mailboxes);
    for (void *each; g_hash_table_iter_next(&mailboxes, &each, NULL);) {
        const struct rl_mailbox *mailbox = each;
        const int to = mailbox->route.to;
        if (to < 0 || !wildcards->inboxes[to].has_wildcards)
            continue;
        for (const GList *link = mailbox->messages.head; link != NULL; link = link->next) {
            const struct rl_message_end *send = &((const struct rl_message *)link->data)->send;
            if (send->op.kind == RL_OP_SEND)
                keep_send(wildcards, send, to, NEVER);
        }
    }
}

/* One sender's messages that fit a pattern. Those before `next` have gone to earlier receives. */
struct lane {
    int from;
    guint next;
    GPtrArray *sends;
};

struct lanes {
    struct pattern pattern;
    GArray *lanes;
};

static guint hash_pattern(const void *data)
{
    const struct pattern *pattern = data;
    const uint64_t sum = (pattern->channel * 31 + pattern->tag) * 31 + pattern->ignore;
    return g_int64_hash(&sum);
}

static gboolean same_pattern(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct pattern)) == 0;
}

static void free_lanes(void *data)
{
    struct lanes *lanes = data;
    for (guint i = 0; i < lanes->lanes->len; i++)
        g_ptr_array_unref(g_array_index(lanes->lanes, struct lane, i).sends);
    g_array_unref(lanes->lanes);
    g_free(lanes);
}

static int compare_ids(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_sends(const void *a, const void *b)
{
    const struct send *left = a, *right = b;
    return left->from != right->from ? left->from - right->from : compare_ids(left->id, right->id);
}

static int compare_receives(const void *a, const void *b)
{
    return compare_ids(((const struct receive *)a)->id, ((const struct receive *)b)->id);
}

static void add_to_lane(GArray *lanes, struct send *send)
{
    if (lanes->len == 0 || LAST(struct lane, lanes)->from != send->from)
        g_array_append_val(lanes, ((struct lane){send->from, 0, g_ptr_array_new()}));
    g_ptr_array_add(LAST(struct lane, lanes)->sends, send);
}

/* The struct lanes of each pattern that a wildcard has asked for. */
static GHashTable *sort_into_lanes(struct inbox *inbox)
{
    GHashTable *table = g_hash_table_new_full(hash_pattern, same_pattern, free_lanes, NULL);
    g_autoptr(GHashTable) mask_set = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < inbox->receives->len; i++) {
        struct pattern *pattern = &g_array_index(inbox->receives, struct receive, i).pattern;
        if (g_hash_table_contains(table, pattern))
            continue;
        const struct lanes lanes = {*pattern, g_array_new(false, false, sizeof(struct lane))};
        g_hash_table_add(table, g_memdup2(&lanes, sizeof lanes));
        g_hash_table_add(mask_set, &pattern->ignore);
    }
    g_autofree void **masks = g_hash_table_get_keys_as_array(mask_set, NULL);
    g_array_sort(inbox->sends, compare_sends);
    for (guint i = 0; i < inbox->sends->len; i++) {
        struct send *send = &g_array_index(inbox->sends, struct send, i);
        for (void **mask = masks; *mask != NULL; mask++) {
            const uint64_t ignore = *(const uint64_t *)*mask;
            const struct lanes *lanes = g_hash_table_lookup(
                table, &(struct pattern){send->channel, send->tag & ~ignore, ignore});
            if (lanes != NULL)
                add_to_lane(lanes->lanes, send);
        }
    }
    return table;
}

/* The lane's first message that this receive and the earlier ones have left, or NULL. */
static const struct send *first_left(struct lane *lane, const struct receive *receive)
{
    for (; lane->next < lane->sends->len; lane->next++) {
        const struct send *send = lane->sends->pdata[lane->next];
        if (send->taker > receive->id)
            return send;
    }
    return NULL;
}

static void find_others(const struct receive *receive, GArray *lanes,
                        struct rl_wildcard_match *match)
{
    /* A later receive gets a message that fits this one only once this one has its own. */
    uint32_t matched_by = receive->finished_at;
    for (guint i = 0; i < lanes->len; i++) {
        const struct send *send = first_left(&g_array_index(lanes, struct lane, i), receive);
        if (send != NULL)
            matched_by = MIN(matched_by, send->taken_at);
    }
    for (guint i = 0; i < lanes->len; i++) {
        const struct send *send = first_left(&g_array_index(lanes, struct lane, i), receive);
        if (send != NULL && send->from != match->sender && send->after < matched_by)
            rl_rank_set_add(&match->others, send->from);
    }
}

GArray *rl_wildcards_finish(rl_wildcards *wildcards, const rl_order *order)
{
    if (!rl_wildcards_are_cut(wildcards))
        keep_unreceived(wildcards, order);
    for (int process = 0; process < wildcards->processes; process++) {
        struct inbox *inbox = &wildcards->inboxes[process];
        g_array_sort(inbox->receives, compare_receives);
        g_autoptr(GHashTable) table = sort_into_lanes(inbox);
        for (guint i = 0; i < inbox->receives->len; i++) {
            const struct receive *receive = &g_array_index(inbox->receives, struct receive, i);
            const struct lanes *lanes = g_hash_table_lookup(table, &receive->pattern);
            find_others(
                receive, lanes->lanes,
                &g_array_index(wildcards->matches, struct rl_wildcard_match, receive->match));
        }
    }
    return g_array_ref(wildcards->matches);
}
