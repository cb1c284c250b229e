/* What a modelled machine does for libfabric, beyond ofi_correct.c. For two ranks. */
#include "ofi_world.h"

#include <poll.h>

static struct fid_eq *events;

static union {
    struct fi_eq_cm_entry entry;
    char bytes[256];
} heard;

static void await_event(uint32_t expected)
{
    uint32_t kind;
    EXPECT(fi_eq_sread(events, &kind, &heard, sizeof heard, -1, 0) > 0 && kind == expected);
}

static struct fid_ep *open_connection(struct fi_info *info)
{
    struct fid_ep *made;
    EXPECT(fi_endpoint(s.domain, info, &made, NULL) == 0 && fi_ep_bind(made, &events->fid, 0) == 0);
    EXPECT(fi_ep_bind(made, &s.cq->fid, FI_TRANSMIT | FI_RECV) == 0 && fi_enable(made) == 0);
    return made;
}

static void serve(struct fid_pep *listener)
{
    await_event(FI_CONNREQ);
    EXPECT(fi_reject(listener, heard.entry.info->handle, "no", 3) == 0);
    fi_freeinfo(heard.entry.info);
    await_event(FI_CONNREQ);
    EXPECT(strcmp((char *)heard.entry.data, "please") == 0);
    s.ep = open_connection(heard.entry.info);
    fi_freeinfo(heard.entry.info);
    char word[4];
    POST(fi_recv(s.ep, word, sizeof word, NULL, 0, contexts));
    EXPECT(fi_accept(s.ep, NULL, 0) == 0);
    await_event(FI_CONNECTED);
    EXPECT(await(1).len == 3 && strcmp(word, "hi") == 0);
    await_event(FI_SHUTDOWN);
}

static void visit(const void *server)
{
    struct fi_eq_err_entry error = {0};
    s.ep = open_connection(s.info);
    EXPECT(fi_connect(s.ep, server, NULL, 0) == 0);
    EXPECT(fi_eq_sread(events, &(uint32_t){0}, &heard, sizeof heard, -1, 0) == -FI_EAVAIL);
    EXPECT(fi_eq_readerr(events, &error, 0) > 0 && error.err == FI_ECONNREFUSED);
    EXPECT(strcmp(error.err_data, "no") == 0 && fi_close(&s.ep->fid) == 0);
    s.ep = open_connection(s.info);
    EXPECT(fi_connect(s.ep, server, "please", 7) == 0);
    await_event(FI_CONNECTED);
    POST(fi_send(s.ep, "hi", 3, NULL, 0, contexts));
    await(1);
    EXPECT(fi_shutdown(s.ep, 0) == 0);
}

SCENARIO(connections)
{
    struct fi_info *hints = rl_ofi_hints(FI_MSG);
    struct fid_pep *listener;
    char name[128];
    hints->ep_attr->type = FI_EP_MSG;
    s = (rl_station){0};
    EXPECT(rl_boot_start() == RL_OK && rl_station_choose(&s, hints) == RL_OK);
    EXPECT(fi_fabric(s.info->fabric_attr, &s.fabric, NULL) == 0);
    EXPECT(fi_eq_open(s.fabric, &(struct fi_eq_attr){.wait_obj = FI_WAIT_UNSPEC}, &events, NULL) ==
           0);
    EXPECT(fi_domain(s.fabric, s.info, &s.domain, NULL) == 0);
    EXPECT(fi_cq_open(s.domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_TAGGED}, &s.cq, NULL) ==
           0);
    EXPECT(fi_passive_ep(s.fabric, s.info, &listener, NULL) == 0);
    EXPECT(fi_pep_bind(listener, &events->fid, 0) == 0 && fi_listen(listener) == 0);
    EXPECT(fi_getname(&listener->fid, name, &(size_t){sizeof name}) == 0);
    MPI_Bcast(name, sizeof name, MPI_BYTE, 0, WORLD);
    if (rank == 0)
        serve(listener);
    else
        visit(name);
    EXPECT(fi_close(&s.ep->fid) == 0 && fi_close(&listener->fid) == 0 &&
           fi_close(&events->fid) == 0);
    s.ep = NULL;
    end();
}

/* An hour passes in no time, and the sleeper wakes when the message comes. */
SCENARIO(wakeup_descriptor)
{
    choose(FI_MSG, 0);
    open_by_hand(FI_CQ_FORMAT_TAGGED, 0, NULL, 0);
    const double start = MPI_Wtime();
    struct pollfd wakeup = {.events = POLLIN};
    struct fi_cq_tagged_entry entry;
    EXPECT(fi_control(&s.cq->fid, FI_GETWAIT, &wakeup.fd) == 0);
    if (rank == 0) {
        sleep(3600);
        POST(fi_inject(s.ep, words, 8, RIGHT));
    } else {
        POST(fi_recv(s.ep, memory, 8, NULL, FI_ADDR_UNSPEC, contexts));
        EXPECT(fi_cq_sread(s.cq, &entry, 1, NULL, 2000) == -FI_EAGAIN);
        EXPECT((int)(MPI_Wtime() - start + 0.5) == 2);
        EXPECT(fi_trywait(s.fabric, (struct fid *[]){&s.cq->fid}, 1) == 0);
        EXPECT(poll(&wakeup, 1, -1) == 1 && (int)(MPI_Wtime() - start + 0.5) == 3600);
        EXPECT(fi_cq_read(s.cq, &entry, 1) == 1);
    }
    end();
}
