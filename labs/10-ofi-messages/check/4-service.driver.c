#include "../lab.h"

#include <arpa/inet.h>
#include <ranklab/stage.h>
#include <stdlib.h>
#include <unistd.h>

#include "common.h"

/* Rank 0's choice of a port that is free, since other checks may be running on this machine. */
static struct sockaddr_in agree_on_place(void)
{
    const char *address = getenv("RANKLAB_ADDRESS");
    struct sockaddr_in place = {.sin_family = AF_INET,
                                .sin_addr.s_addr = inet_addr(address ? address : "127.0.0.1")};
    socklen_t length = sizeof place;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(probe, (struct sockaddr *)&place, length) != 0 ||
        getsockname(probe, (struct sockaddr *)&place, &length) != 0)
        require(RL_ERR_IO, "find a free port");
    struct sockaddr_in all[rl_boot_size()];
    require(rl_boot_exchange(&place, sizeof place, all), "reach the other ranks");
    close(probe);
    return all[0];
}

static bool is_place(const struct sockaddr_in *name, struct sockaddr_in place)
{
    return name->sin_port == place.sin_port && name->sin_addr.s_addr == place.sin_addr.s_addr;
}

static bool stands_at(const rl_station *s, struct sockaddr_in place)
{
    struct sockaddr_in name;
    size_t length = sizeof name;
    return s->ep != NULL && fi_getname(&s->ep->fid, &name, &length) == 0 && is_place(&name, place);
}

static bool leads_to(const rl_station *s, fi_addr_t server, struct sockaddr_in place)
{
    struct sockaddr_in name;
    size_t length = sizeof name;
    return s->ep != NULL && server != FI_ADDR_NOTAVAIL &&
           fi_av_lookup(s->av, server, &name, &length) == 0 && is_place(&name, place);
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
    const struct sockaddr_in place = agree_on_place();
    char node[INET_ADDRSTRLEN], service[16];
    inet_ntop(AF_INET, &place.sin_addr, node, sizeof node);
    snprintf(service, sizeof service, "%d", ntohs(place.sin_port));
    if (s->rank == 0)
        open_server(s, hints, node, service);
    *rl_ints("ready") = s->rank != 0 || stands_at(s, place);
    if (!all_agree(rl_int("ready")))
        return;
    const fi_addr_t server = s->rank != 0 ? open_client(s, hints, node, service) : FI_ADDR_NOTAVAIL;
    *rl_ints("ready") = s->rank == 0 || leads_to(s, server, place);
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
