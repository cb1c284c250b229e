/* What the libfabric scenarios share: one station, and a region on each rank. */
#ifndef OFI_WORLD_H
#define OFI_WORLD_H

#include "scenario.h"

#include <ranklab/boot.h>
#include <ranklab/ofi.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>
#include <stdbool.h>

#define POST(call)                               \
    do {                                         \
        ssize_t result_;                         \
        while ((result_ = (call)) == -FI_EAGAIN) \
            fi_cq_read(s.cq, NULL, 0);           \
        EXPECT(result_ == 0);                    \
    } while (0)

enum {
    WORDS = 64
};

static rl_station s;
static struct fi_context contexts[WORDS];
static uint64_t memory[WORDS], words[WORDS];
static struct fid_mr *region;
static struct {
    uint64_t start, key;
} doors[8];

/* The endpoint promises `order` and no more, whatever its provider would. */
static inline void choose(uint64_t caps, uint64_t order)
{
    struct fi_info *hints = rl_ofi_hints(caps);
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS | order;
    EXPECT(rl_boot_start() == RL_OK && rl_station_choose(&s, hints) == RL_OK);
    s.info->tx_attr->msg_order = FI_ORDER_SAS | order;
    region = NULL;
    memset(memory, 0, sizeof memory);
    for (int i = 0; i < WORDS; i++)
        words[i] = 100 * (uint64_t)rank + i;
}

static inline void begin_ordered(uint64_t caps, uint64_t order)
{
    choose(caps, order);
    EXPECT(rl_station_open(&s) == RL_OK && rl_station_meet(&s) == RL_OK);
}

static inline void begin(uint64_t caps)
{
    begin_ordered(caps, 0);
}

static inline void expose(uint64_t access)
{
    EXPECT(fi_mr_reg(s.domain, memory, sizeof memory, access, 0, 70 + rank, 0, &region, NULL) == 0);
    const uint64_t own[2] = {s.info->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? (uintptr_t)memory : 0,
                             fi_mr_key(region)};
    rl_boot_exchange(own, sizeof own, doors);
}

static inline void begin_exposed(uint64_t caps, uint64_t order)
{
    begin_ordered(FI_MSG | FI_RMA | caps, order);
    expose(FI_REMOTE_READ | FI_REMOTE_WRITE);
}

static inline void open_by_hand(enum fi_cq_format format, uint64_t queue_flags,
                                struct fid_cntr **counter, uint64_t counted)
{
    EXPECT(fi_fabric(s.info->fabric_attr, &s.fabric, NULL) == 0);
    EXPECT(fi_domain(s.fabric, s.info, &s.domain, NULL) == 0);
    EXPECT(fi_av_open(s.domain, &(struct fi_av_attr){.type = FI_AV_MAP}, &s.av, NULL) == 0);
    EXPECT(fi_cq_open(s.domain, &(struct fi_cq_attr){.format = format, .wait_obj = FI_WAIT_UNSPEC},
                      &s.cq, NULL) == 0);
    EXPECT(fi_endpoint(s.domain, s.info, &s.ep, NULL) == 0);
    EXPECT(fi_ep_bind(s.ep, &s.av->fid, 0) == 0);
    EXPECT(fi_ep_bind(s.ep, &s.cq->fid, FI_TRANSMIT | queue_flags) == 0);
    EXPECT(fi_ep_bind(s.ep, &s.cq->fid, FI_RECV) == 0);
    if (counter != NULL) {
        EXPECT(fi_cntr_open(s.domain, &(struct fi_cntr_attr){.wait_obj = FI_WAIT_UNSPEC}, counter,
                            NULL) == 0);
        EXPECT(fi_ep_bind(s.ep, &(*counter)->fid, counted) == 0);
    }
    EXPECT(fi_enable(s.ep) == 0 && rl_station_meet(&s) == RL_OK);
}

static inline void end(void)
{
    rl_boot_barrier();
    if (region != NULL)
        EXPECT(fi_close(&region->fid) == 0);
    rl_station_close(&s);
    rl_boot_stop();
}

/* Returns the last of them. */
static inline struct fi_cq_tagged_entry await(int count)
{
    struct fi_cq_tagged_entry entry = {0};
    while (count > 0) {
        const ssize_t found = fi_cq_read(s.cq, &entry, 1);
        EXPECT(found == 1 || found == -FI_EAGAIN);
        count -= found == 1;
    }
    return entry;
}

/* Arguments: the right-hand neighbour, and with THERE a word of its region. */
#define RIGHT s.peers[right]
#define THERE(word) RIGHT, doors[right].start + (word) * sizeof(uint64_t), doors[right].key

static inline void write_with(uint64_t flags, int word, int count, void *context)
{
    const struct iovec from = {&words[word], count * sizeof *words};
    const struct fi_rma_iov to = {doors[right].start + word * sizeof *words, from.iov_len,
                                  doors[right].key};
    const struct fi_msg_rma write = {&from, NULL, 1, RIGHT, &to, 1, context, 0};
    POST(fi_writemsg(s.ep, &write, FI_COMPLETION | flags)); /* <write-with> */
}

/* Tells the right-hand neighbour to go on, and waits to be told. */
static inline void pass_notice(void)
{
    char notice;
    POST(fi_recv(s.ep, &notice, 1, NULL, FI_ADDR_UNSPEC, &contexts[WORDS - 1]));
    POST(fi_inject(s.ep, "!", 1, RIGHT));
    await(1);
}

#endif
