/* Which reads poll a flag. One that succeeds at its first try looks like any other but in the
 * source. */
#include "order/state.h"

enum {
    MAX_SITES = 1 << 20
};

static struct rl_order_site site_at(const GArray *sites, uint32_t number)
{
    return number < sites->len ? g_array_index(sites, struct rl_order_site, number)
                               : (struct rl_order_site){0};
}

void rl_learn_site(struct rl_history *history, const union rl_any_record *record)
{
    const uint32_t number = record->head.site;
    if (number >= MAX_SITES)
        return;
    uint32_t inherited = RL_SITE_SOURCE_READ | RL_SITE_IN_OPEN_LOOP;
    if (!(record->site.flags & RL_SITE_IN_LOOP))
        inherited |= RL_SITE_IN_LOOP | RL_SITE_IN_WAITING_LOOP | RL_SITE_IN_CONDITION;
    const struct rl_order_site caller = site_at(history->sites, record->site.caller);
    /* What a library does beneath the program's call is its own affair. */
    if (!(record->site.flags & RL_SITE_WATCHED) && !(record->site.flags & RL_SITE_SOURCE_READ))
        inherited = 0;
    if (number >= history->sites->len)
        g_array_set_size(history->sites, number + 1);
    g_array_index(history->sites, struct rl_order_site, number) =
        (struct rl_order_site){record->site.flags | (caller.flags & inherited), record->site.api};
}

struct rl_order_site rl_site_in(const rl_order *order, int process, uint32_t site)
{
    return site_at(order->histories[process].sites, site);
}

bool rl_is_poll(struct rl_order_site site, uint32_t access_flags)
{
    const uint32_t kind = access_flags & (RL_ACCESS_WORDS | RL_ACCESS_WRITES | RL_ACCESS_IN_EPOCH |
                                          RL_ACCESS_BY_CALL);
    if (kind != RL_ACCESS_WORDS)
        return false;
    if (!(site.flags & RL_SITE_SOURCE_READ) || (site.flags & RL_SITE_IN_WAITING_LOOP))
        return true;
    const bool decides = site.flags & RL_SITE_IN_CONDITION;
    const bool repeats = site.flags & RL_SITE_IN_OPEN_LOOP;
    if (access_flags & (RL_ACCESS_VOLATILE | RL_ACCESS_ATOMIC))
        return decides || repeats;
    return decides && repeats;
}
