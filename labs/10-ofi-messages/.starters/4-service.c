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
    /* Your code goes here. */
}

/* Then the other ranks call this. It returns the server's address in s->av. */
fi_addr_t open_client(rl_station *s, const struct fi_info *hints, const char *node,
                      const char *service)
{
    /* Your code goes here. */
    return FI_ADDR_NOTAVAIL;
}
