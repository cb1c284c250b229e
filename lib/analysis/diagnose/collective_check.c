/*
 * Gathers the ranks' parts in each turn of a communicator. A turn is compared once all have taken
 * it, or else when the run ends, so the order of their coming decides nothing.
 */
#include "diagnose/checks.h"

#include <ranklab/random.h>

struct turn {
    uint64_t channel;
    uint64_t number;
    uint64_t arrival; /* of its first part, among all turns */
    struct rl_rank_set absent;
    GArray *parts;
};

struct rl_collective_check {
    struct rl_checker *checker;
    struct rl_unset_check *unset;
    GHashTable *turns;  /* a set of those that some rank has yet to take */
    GHashTable *shares; /* by process and thread: a GArray for its next part */
    GStringChunk *texts;
    uint64_t turn_count;
    uint32_t finalises_at[RL_MAX_RANKS]; /* a site; 0 for a rank that has not come so far */
};

static guint hash_turn(const void *key)
{
    const struct turn *turn = key;
    return (guint)rl_mix(turn->channel, turn->number);
}

static gboolean is_same_turn(const void *first, const void *second)
{
    const struct turn *a = first, *b = second;
    return a->channel == b->channel && a->number == b->number;
}

static void free_turn(void *data)
{
    struct turn *turn = data;
    RL_EACH (struct rl_collective_part, part, turn->parts) {
        g_clear_pointer(&part->shares, g_array_unref);
        rl_timestamp_clear(&part->event);
    }
    g_array_unref(turn->parts);
    g_free(turn);
}

struct rl_collective_check *rl_collective_check_new(struct rl_checker *checker,
                                                    struct rl_unset_check *unset)
{
    const struct rl_collective_check check = {
        checker, unset, g_hash_table_new_full(hash_turn, is_same_turn, free_turn, NULL),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .texts = g_string_chunk_new(256)};
    return g_memdup2(&check, sizeof check);
}

void rl_collective_check_free(struct rl_collective_check *check)
{
    g_hash_table_unref(check->turns);
    g_hash_table_unref(check->shares);
    g_string_chunk_free(check->texts);
    g_free(check);
}

static void *thread_of(const struct rl_record *head)
{
    return GUINT_TO_POINTER((guint)head->thread * RL_MAX_RANKS + head->process);
}

static void add_share(struct rl_collective_check *check, const struct rl_share_record *record)
{
    GArray *shares = g_hash_table_lookup(check->shares, thread_of(&record->head));
    if (shares == NULL) {
        shares = g_array_new(false, false, sizeof *record);
        g_hash_table_insert(check->shares, thread_of(&record->head), shares);
    }
    g_array_append_vals(shares, record, 1);
}

static struct turn *turn_of(struct rl_collective_check *check,
                            const struct rl_collective_record *call)
{
    const struct turn key = {call->channel, call->turn, check->turn_count, .absent = call->members};
    struct turn *turn = g_hash_table_lookup(check->turns, &key);
    if (turn == NULL) {
        turn = g_memdup2(&key, sizeof key);
        turn->parts = g_array_new(false, false, sizeof(struct rl_collective_part));
        g_hash_table_add(check->turns, turn);
        check->turn_count++;
    }
    return turn;
}

static void add_part(struct rl_collective_check *check, const union rl_any_record *record,
                     const struct rl_timestamp *now)
{
    const struct rl_collective_record *call = &record->collective;
    const int rank = (int)call->head.process;
    struct turn *turn = turn_of(check, call);
    if (!rl_rank_set_has(&turn->absent, rank))
        return;
    void *shares = NULL;
    g_hash_table_steal_extended(check->shares, thread_of(&call->head), NULL, &shares);
    const struct rl_collective_part part = {
        rank,
        call->head.site,
        call->root,
        call->flags,
        g_string_chunk_insert_const(check->texts, rl_record_text(record, 0)),
        g_string_chunk_insert_const(check->texts, rl_record_text(record, 1)),
        shares,
        rl_timestamp_copy(now)};
    g_array_append_val(turn->parts, part);
    rl_rank_set_remove(&turn->absent, rank);
    if (rl_rank_set_next(&turn->absent, 0) >= 0)
        return;
    rl_compare_parts(check->checker, turn->parts);
    rl_route_collective(check->unset, turn->parts);
    g_hash_table_remove(check->turns, turn);
}

void rl_check_collective_event(struct rl_collective_check *check, const union rl_any_record *record,
                               const struct rl_timestamp *now)
{
    const struct rl_record *head = &record->head;
    const struct rl_op *op = &record->op.op;
    if (head->kind == RL_REC_SHARE)
        add_share(check, &record->share);
    else if (head->kind == RL_REC_COLLECTIVE)
        add_part(check, record, now);
    else if (head->kind == RL_REC_FINISH && op->channel == RL_CHANNEL_LIFETIME && op->sequence > 1)
        check->finalises_at[head->process] = head->site;
}

/* A started collective can finish on a rank that only gives, though another never calls it. */
static void report_skipped(const struct rl_collective_check *check, const struct turn *turn)
{
    int absent = rl_rank_set_next(&turn->absent, 0);
    while (absent >= 0 && check->finalises_at[absent] == 0)
        absent = rl_rank_set_next(&turn->absent, absent + 1);
    RL_EACH (const struct rl_collective_part, part, turn->parts) {
        if (absent < 0 || !(part->flags & RL_COLLECTIVE_IS_STARTED))
            continue;
        g_autofree char *message = g_strdup_printf("rank %d calls %s, but rank %d never does",
                                                   part->rank, part->call, absent);
        const struct rl_latent_fault fault = {
            "collective-mismatch", RL_ERROR, message,
            "Every rank of a communicator must make the same collective calls, blocking or not.",
            .sites = {{part->rank, part->site, NULL},
                      {absent, check->finalises_at[absent], "finishes without it"}}};
        rl_checker_report_cause(check->checker, &fault, &part->event);
    }
}

static int by_arrival(const void *first, const void *second)
{
    const struct turn *a = first, *b = second;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void rl_finish_collective_check(struct rl_collective_check *check)
{
    g_autoptr(GList) turns = g_list_sort(g_hash_table_get_keys(check->turns), by_arrival);
    for (const GList *each = turns; each != NULL; each = each->next) {
        const struct turn *turn = each->data;
        if (turn->parts->len > 0)
            rl_compare_parts(check->checker, turn->parts);
        report_skipped(check, turn);
    }
}
