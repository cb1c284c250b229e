#include "payload.h"

#include <ranklab/boot.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <sched.h>
#include <string.h>

enum {
    NAME_BYTES = 256
};

struct station {
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *addresses;
    struct fid_cq *queue;
    struct fid_ep *endpoint;
    int completions;
};

static void progress(void *context)
{
    struct station *station = context;
    struct fi_cq_entry entry;
    const ssize_t count = fi_cq_read(station->queue, &entry, 1);
    REQUIRE(count == 1 || count == -FI_EAGAIN);
    station->completions += count == 1;
    sched_yield();
}

static void open_station(struct station *s)
{
    struct fi_info *hints = fi_allocinfo();
    hints->caps = FI_MSG;
    hints->ep_attr->type = FI_EP_RDM;
    hints->fabric_attr->prov_name = strdup("tcp");
    REQUIRE(fi_getinfo(FI_VERSION(1, 9), "127.0.0.1", NULL, FI_SOURCE, hints, &s->info) == 0);
    fi_freeinfo(hints);
    REQUIRE(fi_fabric(s->info->fabric_attr, &s->fabric, NULL) == 0);
    REQUIRE(fi_domain(s->fabric, s->info, &s->domain, NULL) == 0);
    REQUIRE(fi_av_open(s->domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &s->addresses, NULL) ==
            0);
    REQUIRE(fi_cq_open(s->domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_CONTEXT}, &s->queue,
                       NULL) == 0);
    REQUIRE(fi_endpoint(s->domain, s->info, &s->endpoint, NULL) == 0);
    REQUIRE(fi_ep_bind(s->endpoint, &s->addresses->fid, 0) == 0);
    REQUIRE(fi_ep_bind(s->endpoint, &s->queue->fid, FI_TRANSMIT | FI_RECV) == 0);
    REQUIRE(fi_enable(s->endpoint) == 0);
}

static fi_addr_t find_peer(struct station *s)
{
    char own[NAME_BYTES] = {0}, all[2][NAME_BYTES];
    size_t length = sizeof own;
    fi_addr_t peer;
    REQUIRE(fi_getname(&s->endpoint->fid, own, &length) == 0);
    REQUIRE(rl_boot_exchange(own, sizeof own, all) == RL_OK);
    REQUIRE(fi_av_insert(s->addresses, all[1 - rl_boot_rank()], 1, &peer, 0, NULL) == 1);
    return peer;
}

int main(void)
{
    static struct station s;
    REQUIRE(rl_boot_start() == RL_OK);
    open_station(&s);
    rl_boot_set_progress(progress, &s);
    const fi_addr_t peer = find_peer(&s);
    const bool sends = rl_boot_rank() == 0;
    if (sends)
        fill_payload();
    ssize_t result;
    while ((result = sends ? fi_send(s.endpoint, payload, PAYLOAD_BYTES, NULL, peer, NULL)
                           : fi_recv(s.endpoint, payload, PAYLOAD_BYTES, NULL, FI_ADDR_UNSPEC,
                                     NULL)) == -FI_EAGAIN)
        progress(&s);
    REQUIRE(result == 0);
    while (s.completions == 0)
        progress(&s);
    if (!sends)
        verify_payload("with the tcp provider");
    rl_boot_barrier();
    struct fid *objects[] = {&s.endpoint->fid, &s.queue->fid, &s.addresses->fid, &s.domain->fid,
                             &s.fabric->fid};
    for (size_t i = 0; i < sizeof objects / sizeof(struct fid *); i++)
        fi_close(objects[i]);
    fi_freeinfo(s.info);
    rl_boot_stop();
    return 0;
}
