/*
 * A generated program's endpoint and registered memory in libfabric. It has two queues, and
 * progress takes no entry from either: a completion that was read by chance would mend a mutant's
 * race.
 */
#ifndef RACES_OFI_WINDOWS_H
#define RACES_OFI_WINDOWS_H

#include "world.h"

#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>

#define WORD (WORD_BITS == 32 ? FI_UINT32 : FI_UINT64)
#define OTHER_WORD (WORD_BITS == 32 ? FI_UINT64 : FI_UINT32)
#define OK(call) REQUIRE((call) == 0)
#define RETRY(call)                              \
    do {                                         \
        ssize_t result_;                         \
        while ((result_ = (call)) == -FI_EAGAIN) \
            progress();                          \
        OK(result_);                             \
    } while (0)

/* Arguments: a word of a peer's window, and the descriptions of a write and of a sum. */
#define OFFSET(at) ((at) * sizeof(word))
#define THERE(win, peer, at) (peer), OFFSET(at), (win).key
#define WRITE(from, count, win, peer, at, operation)                                             \
    (&(struct fi_msg_rma){.msg_iov = &(struct iovec){(from), OFFSET(count)},                     \
                          .iov_count = 1,                                                        \
                          .addr = (peer),                                                        \
                          .rma_iov = &(struct fi_rma_iov){OFFSET(at), OFFSET(count), (win).key}, \
                          .rma_iov_count = 1,                                                    \
                          .context = (operation)})
#define SUM(from, count, type, win, peer, at, operation)                                      \
    (&(struct fi_msg_atomic){.msg_iov = &(struct fi_ioc){(from), (count)},                    \
                             .iov_count = 1,                                                  \
                             .addr = (peer),                                                  \
                             .rma_iov = &(struct fi_rma_ioc){OFFSET(at), (count), (win).key}, \
                             .rma_iov_count = 1,                                              \
                             .datatype = (type),                                              \
                             .op = FI_SUM,                                                    \
                             .context = (operation)})

typedef struct {
    struct fid_mr *region;
    uint64_t key;
    word *allocated;
} window;

struct operation {
    bool pending;
};

static struct fi_info *info;
static struct fid_fabric *fabric;
static struct fid_domain *domain;
static struct fid_av *av;
static struct fid_cq *sent, *received;
static struct fid_cntr *arrivals;
static struct fid_ep *ep;

static inline void *begin(struct operation *operation)
{
    operation->pending = true;
    return operation;
}

static inline struct fi_cq_data_entry next_entry(struct fid_cq *queue)
{
    struct fi_cq_data_entry entry;
    ssize_t found;
    while ((found = fi_cq_read(queue, &entry, 1)) == -FI_EAGAIN)
        progress();
    REQUIRE(found == 1);
    return entry;
}

static inline void await_on(struct fid_cq *queue, const struct operation *operation)
{
    while (operation->pending)
        ((struct operation *)next_entry(queue).op_context)->pending = false;
}

static inline void await(const struct operation *operation)
{
    await_on(sent, operation);
}

static inline void await_notice(void)
{
    REQUIRE(next_entry(received).flags & FI_REMOTE_CQ_DATA);
}

static inline void tell(int peer, int tag)
{
    RETRY(fi_tinject(ep, &token, sizeof token, peer, tag));
}

static inline void hear(int tag)
{
    struct operation receive;
    RETRY(fi_trecv(ep, &token, sizeof token, NULL, FI_ADDR_UNSPEC, tag, 0, begin(&receive)));
    await_on(received, &receive);
}

static inline void set_flag(const window *win, int peer, int at, word value, uint64_t flags)
{
    struct operation write;
    flags |= FI_COMPLETION | FI_DELIVERY_COMPLETE;
    RETRY(fi_writemsg(ep, WRITE(&value, 1, *win, peer, at, begin(&write)), flags));
    await(&write);
}

/* It reads the last word, which nobody writes. */
static inline void read_back(const window *win, int peer)
{
    struct operation read;
    word value;
    RETRY(fi_read(ep, &value, sizeof value, NULL, THERE(*win, peer, WORDS - 1), begin(&read)));
    await(&read);
}

static inline word fetch_with(enum fi_op op, const window *win, int peer, int at, word operand)
{
    struct operation atomic;
    word result;
    RETRY(fi_fetch_atomic(ep, &operand, 1, NULL, &result, NULL, THERE(*win, peer, at), WORD, op,
                          begin(&atomic)));
    await(&atomic);
    return result;
}

static inline void add_one(const window *win, int peer, int at)
{
    fetch_with(FI_SUM, win, peer, at, 1);
}

static inline word fetch(const window *win, int peer, int at)
{
    return fetch_with(FI_ATOMIC_READ, win, peer, at, 0);
}

static inline word swap(const window *win, int peer, int at, word value)
{
    return fetch_with(FI_ATOMIC_WRITE, win, peer, at, value);
}

static inline word compare_swap(const window *win, int peer, int at, word expected, word value)
{
    struct operation atomic;
    word result;
    RETRY(fi_compare_atomic(ep, &value, 1, NULL, &expected, NULL, &result, NULL,
                            THERE(*win, peer, at), WORD, FI_CSWAP, begin(&atomic)));
    await(&atomic);
    return result;
}

static inline window open_window(word *memory)
{
    static uint64_t keys;
    window win = {.key = ++keys};
    OK(fi_mr_reg(domain, memory, WORDS * sizeof(word), FI_REMOTE_READ | FI_REMOTE_WRITE, 0, win.key,
                 0, &win.region, NULL));
    return win;
}

static inline window allocate_window(word **memory)
{
    OK(posix_memalign((void **)memory, 4096, WORDS * sizeof(word)));
    window win = open_window(memset(*memory, 0, WORDS * sizeof(word)));
    win.allocated = *memory;
    return win;
}

static inline void close_window(const window *win)
{
    OK(fi_close(&win->region->fid));
    free(win->allocated);
}

/* The endpoint promises `order` and no more, whatever its provider would. */
static inline void choose_provider(const char *provider, uint64_t caps, uint64_t order)
{
    struct fi_info *hints = fi_allocinfo();
    hints->caps = FI_TAGGED | FI_RMA | FI_SEND | FI_RECV | FI_READ | FI_WRITE | FI_REMOTE_READ |
                  FI_REMOTE_WRITE | caps;
    hints->ep_attr->type = FI_EP_RDM;
    hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS | order;
    hints->fabric_attr->prov_name = strdup(provider);
    OK(fi_getinfo(FI_VERSION(1, 9), "127.0.0.1", NULL, FI_SOURCE, hints, &info));
    fi_freeinfo(hints);
    info->tx_attr->msg_order = info->rx_attr->msg_order = FI_ORDER_SAS | order;
}

static inline void start_ofi(const char *provider, uint64_t caps, uint64_t order)
{
    static char own[64], names[RANKS][sizeof own];
    size_t length = sizeof own;
    choose_provider(provider, caps, order);
    OK(fi_fabric(info->fabric_attr, &fabric, NULL));
    OK(fi_domain(fabric, info, &domain, NULL));
    OK(fi_av_open(domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &av, NULL));
    OK(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_DATA}, &sent, NULL));
    OK(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_DATA}, &received, NULL));
    OK(fi_endpoint(domain, info, &ep, NULL));
    OK(fi_ep_bind(ep, &av->fid, 0));
    OK(fi_ep_bind(ep, &sent->fid, FI_TRANSMIT));
    OK(fi_ep_bind(ep, &received->fid, FI_RECV));
    if (caps & FI_RMA_EVENT) {
        OK(fi_cntr_open(domain, &(struct fi_cntr_attr){.events = FI_CNTR_EVENTS_COMP}, &arrivals,
                        NULL));
        OK(fi_ep_bind(ep, &arrivals->fid, FI_REMOTE_WRITE));
    }
    OK(fi_enable(ep));
    OK(fi_getname(&ep->fid, own, &length));
    MPI_Allgather(own, sizeof own, MPI_BYTE, names, sizeof own, MPI_BYTE, WORLD);
    for (int peer = 0; peer < RANKS; peer++)
        REQUIRE(fi_av_insert(av, names[peer], 1, NULL, 0, NULL) == 1);
}

static inline void stop_ofi(void)
{
    barrier();
    rl_boot_set_progress(NULL, NULL);
    OK(fi_close(&ep->fid));
    if (arrivals != NULL)
        OK(fi_close(&arrivals->fid));
    OK(fi_close(&sent->fid));
    OK(fi_close(&received->fid));
    OK(fi_close(&av->fid));
    OK(fi_close(&domain->fid));
    OK(fi_close(&fabric->fid));
    fi_freeinfo(info);
}

#endif
