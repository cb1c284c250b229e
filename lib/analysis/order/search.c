#include "order/search.h"

#include "order/plan.h"
#include "order/wildcards.h"

struct match {
    struct rl_wildcard_match wildcard; /* its `others` are those not yet planned */
    struct rl_timestamp causes;        /* its send and its posting, with all before them */
    struct rl_point finish;
};

struct run {
    GArray *matches; /* causes first */
    rl_plan *made;
    guint next; /* the first match that may have a plan left */
};

struct rl_search {
    int processes;
    size_t bytes;
    bool is_cut;
    GPtrArray *runs;
    GHashTable *plans; /* all given out, since one that cannot be fulfilled may come up again */

    /* Of the latest run. */
    struct run *run;
    rl_order *order;
    rl_wildcards *wildcards;
    bool awaits_finish;
    bool has_followed_plan;
};

static int choice_at(const rl_plan *plan, const struct rl_wildcard_match *place)
{
    return rl_plan_sender(plan, place->process, place->number);
}

static void choose(rl_plan *plan, const struct rl_wildcard_match *place, int sender)
{
    rl_plan_choose(plan, place->process, place->number, sender);
}

static struct match *match_at(const struct run *run, guint index)
{
    return &g_array_index(run->matches, struct match, index);
}

static void clear_match(void *match)
{
    rl_timestamp_clear(&((struct match *)match)->causes);
}

static void free_run(void *data)
{
    struct run *run = data;
    g_array_unref(run->matches);
    rl_plan_free(run->made);
    g_free(run);
}

rl_search *rl_search_new(int processes)
{
    const rl_search search = {processes, .runs = g_ptr_array_new_with_free_func(free_run),
                              .plans =
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&search, sizeof search);
}

static void forget_latest(rl_search *search)
{
    g_clear_pointer(&search->run, free_run);
    g_clear_pointer(&search->wildcards, rl_wildcards_free);
    g_clear_pointer(&search->order, rl_order_free);
}

void rl_search_free(rl_search *search)
{
    forget_latest(search);
    g_ptr_array_unref(search->runs);
    g_hash_table_unref(search->plans);
    g_free(search);
}

static void on_event(void *context, const union rl_any_record *record,
                     const struct rl_timestamp *now)
{
    rl_search *search = context;
    rl_wildcards_event(search->wildcards, record, now);
    if (search->awaits_finish)
        match_at(search->run, search->run->matches->len - 1)->finish = now->point;
    search->awaits_finish = false;
}

static void on_message(void *context, const struct rl_message_end *send,
                       const struct rl_message_end *receive)
{
    rl_search *search = context;
    if (!rl_wildcards_message(search->wildcards, send, receive) || receive->op.api != RL_API_MPI ||
        receive->op.sequence == 0)
        return;
    if (search->run->matches->len == RL_MOST_CHOICES || receive->op.sequence > RL_MOST_CHOICES) {
        search->is_cut = true;
        return;
    }
    struct match match = {{receive->process, .number = receive->op.sequence, send->process},
                          .causes = rl_no_events()};
    rl_timestamp_join(&match.causes, &send->start, &search->bytes);
    rl_timestamp_join(&match.causes, &receive->start, &search->bytes);
    g_array_append_val(search->run->matches, match);
    search->awaits_finish = true;
}

void rl_search_begin_run(rl_search *search, const char *plan)
{
    forget_latest(search);
    struct run *run = search->run = g_new0(struct run, 1);
    run->matches = g_array_new(false, false, sizeof(struct match));
    g_array_set_clear_func(run->matches, clear_match);
    run->made = rl_plan_new(search->processes, plan);
    search->wildcards = rl_wildcards_new(search->processes);
    search->order = rl_order_new(
        search->processes,
        (struct rl_order_observer){.event = on_event, .message = on_message, .context = search});
}

void rl_search_add(rl_search *search, const union rl_any_record *record)
{
    rl_order_add(search->order, record);
    rl_order_advance(search->order);
}

char *rl_search_end_run(rl_search *search)
{
    struct run *run = search->run;
    rl_order_finish(search->order);
    g_autoptr(GArray) found = rl_wildcards_finish(search->wildcards, search->order);
    search->is_cut |=
        rl_wildcards_are_cut(search->wildcards) || rl_order_has_stopped_pairing(search->order);
    guint unfulfilled = rl_plan_size(run->made);
    for (guint i = 0, kept = 0; i < found->len && kept < run->matches->len; i++) {
        const struct rl_wildcard_match *wildcard =
            &g_array_index(found, struct rl_wildcard_match, i);
        struct match *match = match_at(run, kept);
        if (wildcard->process != match->wildcard.process ||
            wildcard->number != match->wildcard.number)
            continue;
        match->wildcard = *wildcard;
        unfulfilled -= choice_at(run->made, wildcard) == wildcard->sender;
        choose(run->made, wildcard, wildcard->sender);
        kept++;
    }
    search->has_followed_plan = unfulfilled == 0;
    return rl_plan_text(run->made);
}

bool rl_search_followed_plan(const rl_search *search)
{
    return search->has_followed_plan;
}

void rl_search_keep_run(rl_search *search)
{
    g_ptr_array_add(search->runs, g_steal_pointer(&search->run));
}

/* One match with another sender. */
struct change {
    const struct run *run;
    const struct rl_wildcard_match *wildcard;
    int sender;
    struct rl_point shows_at; /* the first point at which the program could tell */
};

/* A receive that was posted later may get another message, and may well be completed sooner. */
static bool is_posted_from(const struct rl_wildcard_match *first, const struct match *match)
{
    return match->wildcard.process == first->process && match->wildcard.number >= first->number;
}

static struct change change_of(const struct run *run, guint index, int sender)
{
    const struct rl_wildcard_match *wildcard = &match_at(run, index)->wildcard;
    guint first = 0;
    while (!is_posted_from(wildcard, match_at(run, first)))
        first++;
    return (struct change){run, wildcard, sender, match_at(run, first)->finish};
}

static bool stays(const struct change *change, const struct match *match)
{
    return !is_posted_from(change->wildcard, match) &&
           !rl_precedes(change->shows_at, &match->causes);
}

static bool fulfils(const struct run *tried, const struct change *change)
{
    if (choice_at(tried->made, change->wildcard) != change->sender)
        return false;
    for (guint i = 0; i < change->run->matches->len; i++) {
        const struct match *match = match_at(change->run, i);
        if (choice_at(tried->made, &match->wildcard) != match->wildcard.sender &&
            stays(change, match))
            return false;
    }
    return true;
}

static bool is_tried(const rl_search *search, const struct change *change)
{
    for (guint i = 0; i < search->runs->len; i++)
        if (fulfils(search->runs->pdata[i], change))
            return true;
    return false;
}

static char *plan_for(const rl_search *search, const struct change *change)
{
    g_autoptr(rl_plan) plan = rl_plan_new(search->processes, NULL);
    for (guint i = 0; i < change->run->matches->len; i++) {
        const struct match *match = match_at(change->run, i);
        if (stays(change, match))
            choose(plan, &match->wildcard, match->wildcard.sender);
    }
    choose(plan, change->wildcard, change->sender);
    return rl_plan_text(plan);
}

/* Early matches go first, since they change the most. */
static char *next_from(rl_search *search, struct run *run)
{
    for (; run->next < run->matches->len; run->next++) {
        struct rl_rank_set *others = &match_at(run, run->next)->wildcard.others;
        for (int sender; (sender = rl_rank_set_next(others, 0)) >= 0;) {
            rl_rank_set_remove(others, sender);
            const struct change change = change_of(run, run->next, sender);
            if (is_tried(search, &change))
                continue;
            char *plan = plan_for(search, &change);
            if (g_hash_table_add(search->plans, plan))
                return g_strdup(plan);
        }
    }
    return NULL;
}

char *rl_search_next(rl_search *search)
{
    char *plan = NULL;
    for (guint i = search->runs->len; plan == NULL && i-- > 0;)
        plan = next_from(search, search->runs->pdata[i]);
    return plan;
}

/* No order fulfils two plans from one run, but it may fulfil one from each of two runs. */
static uint64_t left_from(const rl_search *search, const struct run *run)
{
    uint64_t count = 0;
    for (guint i = run->next; i < run->matches->len; i++) {
        const struct rl_rank_set *others = &match_at(run, i)->wildcard.others;
        struct change change = change_of(run, i, rl_rank_set_next(others, 0));
        for (; change.sender >= 0; change.sender = rl_rank_set_next(others, change.sender + 1))
            count += !is_tried(search, &change);
    }
    return count;
}

uint64_t rl_search_left(const rl_search *search)
{
    const GPtrArray *runs = search->runs;
    if (runs->len == 0)
        return 0;
    const uint64_t from_first = left_from(search, runs->pdata[0]);
    const uint64_t from_last = left_from(search, runs->pdata[runs->len - 1]);
    return MAX(from_first, from_last);
}

bool rl_search_is_cut(const rl_search *search)
{
    return search->is_cut;
}
