/* What is said of wildcards. None of it is a finding: a pool of workers is correct. */
#include "diagnose/checks.h"

static void count_match(struct rl_wildcard_record *sum, const struct rl_wildcard_match *match)
{
    sum->matches++;
    if (rl_rank_set_next(&match->others, 0) < 0)
        return;
    sum->races++;
    rl_rank_set_add(&sum->senders, match->sender);
    for (size_t i = 0; i < G_N_ELEMENTS(sum->senders.words); i++)
        sum->senders.words[i] |= match->others.words[i];
}

GPtrArray *rl_sum_up_wildcards(const GArray *matches)
{
    GPtrArray *sums = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    RL_EACH (const struct rl_wildcard_match, match, matches) {
        void *place = GSIZE_TO_POINTER((gsize)match->site * RL_MAX_RANKS + (gsize)match->process);
        struct rl_wildcard_record *sum = g_hash_table_lookup(places, place);
        if (sum == NULL) {
            sum = g_new0(struct rl_wildcard_record, 1);
            sum->head = RL_HEAD(RL_REC_WILDCARD, *sum);
            sum->head.process = (uint32_t)match->process;
            sum->head.site = match->site;
            g_hash_table_insert(places, place, sum);
            g_ptr_array_add(sums, sum);
        }
        count_match(sum, match);
    }
    return sums;
}
