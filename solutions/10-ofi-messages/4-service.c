/*
 * Stage 10.4: node and service. A server waits at a well-known place, such as node "127.0.0.1" and
 * service "47000", and its clients find it there with no exchange of names.
 *
 * Each function sets s->info from fi_getinfo, and then calls rl_station_open(s), which does the
 * work of stage 10.2 and returns RL_OK. `hints` is ready to use.
 */
#include "lab.h"

/* Rank 0 calls this first. Its endpoint must be the one at `node` and `service`. */
void open_server(rl_station *s, const struct fi_info *hints, const char *node, const char *service)
{
    //> begin
    /* FI_SOURCE says that the place is my own. */
    MUST(fi_getinfo(RL_OFI_VERSION, node, service, FI_SOURCE, hints, &s->info));
    if (rl_station_open(s) != RL_OK)
        abort();
    //| /* Your code goes here. */
    //> end
}

/* Then the other ranks call this. It returns the server's address in s->av. */
fi_addr_t open_client(rl_station *s, const struct fi_info *hints, const char *node,
                      const char *service)
{
    //> begin
    /* Without the flag the place is a peer's, and its name comes back in dest_addr. */
    MUST(fi_getinfo(RL_OFI_VERSION, node, service, 0, hints, &s->info));
    if (rl_station_open(s) != RL_OK)
        abort();

    fi_addr_t server;
    if (fi_av_insert(s->av, s->info->dest_addr, 1, &server, 0, NULL) != 1)
        abort();
    return server;
    //| /* Your code goes here. */
    //| return FI_ADDR_NOTAVAIL;
    //> end
}
