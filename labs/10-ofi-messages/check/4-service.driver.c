#include "../lab.h"

#include <arpa/inet.h>
#include <ranklab/stage.h>
#include <unistd.h>

#include "common.h"

static const char NODE[] = "127.0.0.1";

/* Rank 0's choice of a port that is free, since other checks may be running on this machine. */
static int agree_on_port(void)
{
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof place;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(probe, (struct sockaddr *)&place, length) != 0 ||
        getsockname(probe, (struct sockaddr *)&place, &length) != 0)
        require(RL_ERR_IO, "find a free port");
    int own = ntohs(place.sin_port), all[rl_boot_size()];
    require(rl_boot_exchange(&own, sizeof own, all), "reach the other ranks");
    close(probe);
    return all[0];
}

static bool is_place(const struct sockaddr_in *name, int port)
{
    return ntohs(name->sin_port) == port && name->sin_addr.s_addr == htonl(INADDR_LOOPBACK);
}

static bool stands_at(const rl_station *s, int port)
{
    struct sockaddr_in name;
    size_t length = sizeof name;
    return s->ep != NULL && fi_getname(&s->ep->fid, &name, &length) == 0 && is_place(&name, port);
}

static bool leads_to(const rl_station *s, fi_addr_t server, int port)
{
    struct sockaddr_in name;
    size_t length = sizeof name;
    return s->ep != NULL && server != FI_ADDR_NOTAVAIL &&
           fi_av_lookup(s->av, server, &name, &length) == 0 && is_place(&name, port);
}

static void take_calls(const rl_station *s)
{
    for (int i = 1; i < s->size; i++) {
        struct errand errand;
        expect_greeting(s, &errand);
        finish_errands(s, 1);
        rl_ints("heard")[errand.greeting.from - 1] = errand.greeting.value;
    }
}

static void run_case(rl_station *s, const struct fi_info *hints)
{
    const int port = agree_on_port();
    char service[16];
    snprintf(service, sizeof service, "%d", port);
    if (s->rank == 0)
        open_server(s, hints, NODE, service);
    *rl_ints("ready") = s->rank != 0 || stands_at(s, port);
    if (!all_agree(rl_int("ready")))
        return;
    const fi_addr_t server = s->rank != 0 ? open_client(s, hints, NODE, service) : FI_ADDR_NOTAVAIL;
    *rl_ints("ready") = s->rank == 0 || leads_to(s, server, port);
    if (!all_agree(rl_int("ready")))
        return;
    rl_station_serve(s);
    if (s->rank == 0) {
        take_calls(s);
    } else {
        struct errand errand;
        greet(s, server, &errand, rl_int("value"));
        finish_errands(s, 1);
    }
}

int main(void)
{
    struct fi_info *hints = rl_ofi_hints(FI_MSG);
    require(hints != NULL ? rl_boot_start() : RL_ERR_MEMORY, "start");
    rl_station s = {.rank = rl_boot_rank(), .size = rl_boot_size()};
    while (rl_next_case())
        run_case(&s, hints);
    fi_freeinfo(hints);
    tear_down(&s);
    return 0;
}
