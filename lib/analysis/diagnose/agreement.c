/* All ranks of a collective must agree on what it is and on each one's share. */
#include "diagnose/checks.h"

static bool have_other_roots(const struct rl_collective_part *a, const struct rl_collective_part *b)
{
    return a->root != b->root && a->root >= 0 && b->root >= 0;
}

/* NULL if they agree. */
static char *name_difference(const struct rl_collective_part *own,
                             const struct rl_collective_part *other)
{
    if (own->call != other->call)
        return g_strdup_printf("rank %d calls %s where rank %d calls %s", own->rank, own->call,
                               other->rank, other->call);
    if (have_other_roots(own, other))
        return g_strdup_printf("ranks %d and %d give %s different roots: %d and %d", own->rank,
                               other->rank, own->call, own->root, other->root);
    if (own->operation != other->operation && *own->operation != '\0' && *other->operation != '\0')
        return g_strdup_printf("in %s, rank %d asks for %s and rank %d for %s", own->call,
                               own->rank, own->operation, other->rank, other->operation);
    return NULL;
}

/* Such ranks stay in their calls, where mismatch.c can show every one's line. */
static bool is_held_apart(const GArray *parts)
{
    const struct rl_collective_part *first = &g_array_index(parts, struct rl_collective_part, 0);
    bool differs = false;
    RL_EACH (const struct rl_collective_part, part, parts) {
        if (!(part->flags & RL_COLLECTIVE_SYNCHRONISES))
            return false;
        differs |= part->call != first->call || part->root != first->root;
    }
    return differs;
}

/* A part that is just like an earlier one needs no comparing with those after it. */
static bool compare_calls(struct rl_checker *checker, const GArray *parts)
{
    const struct rl_collective_part *unlike[RL_MAX_RANKS];
    size_t count = 0;
    bool has_failed = false;
    RL_EACH (const struct rl_collective_part, own, parts) {
        g_autofree char *message = NULL;
        const struct rl_collective_part *other = NULL;
        bool is_new = true;
        for (size_t i = 0; i < count && message == NULL; i++) {
            other = unlike[i];
            message = name_difference(own, other);
            is_new &= own->root != other->root || own->operation != other->operation;
        }
        if (message == NULL && is_new)
            unlike[count++] = own;
        if (message == NULL)
            continue;
        const struct rl_latent_fault fault = {
            "collective-mismatch", RL_ERROR, message,
            "Every rank of a communicator must make the same collective calls, blocking or not, in "
            "the same order and with the same root and operation.",
            .sites = {{own->rank, own->site, NULL}, {other->rank, other->site, NULL}}};
        rl_checker_report_cause(checker, &fault, &own->event);
        has_failed = true;
    }
    return has_failed;
}

static bool are_identical(const struct rl_signature *a, const struct rl_signature *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static bool has_one_signature(const GArray *parts)
{
    const struct rl_signature *first = NULL;
    RL_EACH (const struct rl_collective_part, part, parts) {
        for (guint i = 0; part->shares != NULL && i < part->shares->len; i++) {
            const struct rl_signature *signature =
                &g_array_index(part->shares, struct rl_share_record, i).signature;
            if (first != NULL && !are_identical(first, signature))
                return false;
            first = signature;
        }
    }
    return true;
}

/* By a part's place and then a peer's: what passes between them, or NULL. Free the result. */
static const struct rl_signature **tabulate(const GArray *parts, enum rl_share_direction direction)
{
    const guint count = parts->len;
    const struct rl_signature **table = g_new0(const struct rl_signature *, (gsize)count *count);
    const struct rl_collective_part *all = (const void *)parts->data;
    int places[RL_MAX_RANKS];
    memset(places, -1, sizeof places);
    for (guint place = 0; place < count; place++)
        places[all[place].rank] = (int)place;
    for (guint place = 0; place < count; place++) {
        for (guint i = 0; all[place].shares != NULL && i < all[place].shares->len; i++) {
            const struct rl_share_record *share =
                &g_array_index(all[place].shares, struct rl_share_record, i);
            for (int peer = rl_rank_set_next(&share->peers, 0);
                 peer >= 0 && share->direction == direction;
                 peer = rl_rank_set_next(&share->peers, peer + 1))
                if (places[peer] >= 0)
                    table[place * count + (guint)places[peer]] = &share->signature;
        }
    }
    return table;
}

static bool compare_ends(struct rl_checker *checker, const struct rl_end *sender,
                         const struct rl_end *receiver, const struct rl_collective_part *own)
{
    if (rl_checker_compare_types(checker, sender, receiver, &own->event))
        return true;
    if (sender->signature.bytes == receiver->signature.bytes)
        return false;
    char sent[RL_SIGNATURE_TEXT], expected[RL_SIGNATURE_TEXT];
    g_autofree char *message =
        g_strdup_printf("in %s, rank %d gives %s, but rank %d expects %s from it", own->call,
                        sender->rank, rl_signature_text(&sender->signature, sent), receiver->rank,
                        rl_signature_text(&receiver->signature, expected));
    const struct rl_latent_fault fault = rl_fault_between(
        sender, receiver, "collective-mismatch", message,
        "In a collective, unlike MPI_Recv, a count is not an upper limit: both ends must name "
        "exactly the same amount. It is one rank's share, not the total.");
    rl_checker_report_cause(checker, &fault, &own->event);
    return true;
}

static bool compare_shares(struct rl_checker *checker, const GArray *parts)
{
    if (has_one_signature(parts))
        return false;
    g_autofree const struct rl_signature **gives = tabulate(parts, RL_GIVES);
    g_autofree const struct rl_signature **takes = tabulate(parts, RL_TAKES);
    const struct rl_collective_part *all = (const void *)parts->data;
    bool has_failed = false;
    for (guint to = 0; to < parts->len; to++) {
        for (guint from = 0; from < parts->len; from++) {
            const struct rl_signature *given = gives[from * parts->len + to];
            const struct rl_signature *taken = takes[to * parts->len + from];
            if (given != NULL && taken != NULL && !are_identical(given, taken))
                has_failed |=
                    compare_ends(checker, &(struct rl_end){all[from].rank, all[from].site, *given},
                                 &(struct rl_end){all[to].rank, all[to].site, *taken}, &all[to]);
        }
    }
    return has_failed;
}

static int by_rank(const void *first, const void *second)
{
    return ((const struct rl_collective_part *)first)->rank -
           ((const struct rl_collective_part *)second)->rank;
}

void rl_compare_parts(struct rl_checker *checker, GArray *parts)
{
    g_array_sort(parts, by_rank);
    if (is_held_apart(parts) || !(compare_calls(checker, parts) || compare_shares(checker, parts)))
        return;
    RL_EACH (const struct rl_collective_part, part, parts)
        rl_checker_mark_cause(checker, &part->event);
}
