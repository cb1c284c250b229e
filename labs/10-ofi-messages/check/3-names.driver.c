#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

/* The rank at which an address really ends is seen in the trace, so nobody waits to be greeted. */
static void greet_all(const rl_station *s)
{
    struct errand errands[rl_boot_size()];
    rl_station_serve(s);
    for (int rank = 0; rank < s->size; rank++)
        greet(s, s->peers[rank], &errands[rank], rank);
    finish_errands(s, s->size);
}

int main(void)
{
    rl_station s;
    choose_provider(&s, FI_MSG);
    require(rl_station_open(&s), "open an endpoint");
    s.peers = calloc((size_t)s.size, sizeof *s.peers);
    while (rl_next_case()) {
        for (int rank = 0; rank < s.size; rank++)
            s.peers[rank] = FI_ADDR_NOTAVAIL;
        meet_peers(&s);
        int *unset = rl_ints("first unset");
        for (*unset = 0; *unset < s.size && s.peers[*unset] != FI_ADDR_NOTAVAIL;)
            ++*unset;
        if (all_agree(*unset == s.size))
            greet_all(&s);
    }
    tear_down(&s);
    return 0;
}
