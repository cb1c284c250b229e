/*
 * What the probe knows of libfabric's objects. Nearly every fi_ call is an inline function that
 * jumps through a table in its object, so the probe points each object at tables of its own.
 * They lie inside the object's record, which a wrapper thus finds by subtraction.
 */
#ifndef RL_PROBE_OFI_OBJECTS_H
#define RL_PROBE_OFI_OBJECTS_H

#include "probe/core/directory.h"
#include "probe/core/findings.h"
#include "probe/core/handles.h"
#include "probe/ofi/lock.h"

#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>

#pragma GCC visibility push(hidden)

/* Providers call through their own tables too, and only the outermost call is the program's. */
extern __thread unsigned provider_depth __attribute__((tls_model("initial-exec")));

#define IN_PROVIDER(call)                        \
    __extension__({                              \
        provider_depth++;                        \
        const __typeof__(call) result_ = (call); \
        provider_depth--;                        \
        result_;                                 \
    })

/* The program's own line, even where the header's function was not inlined. 0 in a provider. */
#define SITE(name)                                                                                 \
    __extension__({                                                                                \
        static struct caller *_Atomic latest_;                                                     \
        provider_depth > 0 ? 0 : site_of(&latest_, name, RL_CALLER(), __builtin_frame_address(0)); \
    })

enum route {
    UNDECIDED,
    DIRECT,
    BY_FRAME_POINTER,
    BY_UNWINDING, /* a hundred times slower */
};

/* How to get from a return address to the program's line. */
struct caller {
    struct rl_handle handle;
    _Atomic enum route route;
    const char *name; /* of the call that `site` stands for, where the route is direct */
    uint32_t site;
};

uint32_t work_out_site(struct caller *_Atomic *latest, const char *name, const void *caller,
                       void *const *frame);

/* A wrapper is mostly called from where it was called last, which `latest` remembers. */
static inline uint32_t site_of(struct caller *_Atomic *latest, const char *name, const void *caller,
                               void *const *frame)
{
    const struct caller *known = atomic_load_explicit(latest, memory_order_acquire);
    return known != NULL && known->handle.address == caller
               ? known->site
               : work_out_site(latest, name, caller, frame);
}

/* Records a call that starts no operation. */
static inline void note(uint32_t site)
{
    if (site != 0)
        rl_note_call(site, NULL, false);
}

/* Whether the code at `caller` is the program's, and not libfabric's or MPI's. */
bool is_programs(const void *caller);

/* A function of libfabric's own, which this library does not link. */
void *real_function(const char *name);

#define TABLE(type)       \
    struct {              \
        type own;         \
        const type *real; \
    }

#define RECORD_OF(pointer, type, table) ((type *)((char *)(pointer)-offsetof(type, table.own)))

/* Points `slot` at a copy of its table. False if it has none, or points at the copy already. */
#define TAKE_OVER(table, slot)                                                         \
    ((slot) != NULL && (slot) != &(table).own                                          \
         ? ((table).real = (slot), (table).own = *(slot), (slot) = &(table).own, true) \
         : false)

struct object;

struct object_class {
    const char *noun;
    /* Each may be NULL. The first two come before and after a provider's fi_close. */
    void (*closing)(struct object *object);
    void (*closed)(struct object *object);
};

/* The first member of each record. */
struct object {
    TABLE(struct fi_ops) ops;
    const struct object_class *class;
    struct fid *fid;
    uint32_t site; /* of the call that opened it */
    struct object *older, *newer;
};

/* Makes a zeroed record of `size` bytes for an object that has just been opened. */
void *adopt(struct fid *fid, const struct object_class *class, size_t size, uint32_t site);

/* NULL unless the probe has adopted it as an object of this class. */
void *record_of(const struct fid *fid, const struct object_class *class);

extern struct object *newest_object;
extern const struct object_class vector_class, queue_class, counter_class;

struct domain {
    struct object object;
    TABLE(struct fi_ops_domain) ops;
    TABLE(struct fi_ops_mr) mr;
    int mr_mode;
    uint32_t address_format;
    uint64_t counted;   /* FI_REMOTE_READ and FI_REMOTE_WRITE, if an endpoint has such a counter */
    uint64_t data_mask; /* the bits of remote completion data that arrive */
};

/* One entry of an address vector, or the other end of a connection. It is never freed. */
struct peer {
    fi_addr_t address;
    uint64_t names[2]; /* as it would be listed in the directory: exactly, and by its port alone */
    bool named;
    bool has_been_tried;
    unsigned insertions; /* less removals */
    int rank;            /* RL_PEER_NONE until it is known */
    /* In strict mode, the latest access before the latest FI_FENCE to it. */
    uint64_t fenced;
    uint64_t fenced_to_target; /* and before the latest that had FI_DELIVERY_COMPLETE too */
    struct peer *next;
};

enum {
    PEER_BUCKETS = 256
};

struct vector {
    struct object object;
    TABLE(struct fi_ops_av) ops;
    uint32_t address_format;
    bool is_complete; /* the probe has seen every insertion */
    struct peer *buckets[PEER_BUCKETS];
};

struct queue {
    struct object object;
    TABLE(struct fi_ops_cq) ops;
    size_t real_entry_bytes;
    size_t shown_entry_bytes;
    const struct domain *domain;
    uint32_t spins;
    uint32_t error_site;    /* the read that said -FI_EAVAIL, until fi_cq_readerr follows */
    uint32_t error_repeats; /* reads that have said so since */
};

/* Of the operations that a counter counts, so many have begun and so many are known to be over. */
struct tally {
    uint64_t begun;
    uint64_t ended;
};

struct counter {
    struct object object;
    TABLE(struct fi_ops_cntr) ops;
    uint64_t latest;
    uint32_t spins;
    /* The rest is for strict mode. */
    uint64_t known, known_errors; /* the values that the program has learnt */
    struct tally transmits, receives;
    bool counts_remote_accesses;
};

enum counted {
    COUNTED_SENDS,
    COUNTED_RECEIVES,
    COUNTED_READS,
    COUNTED_WRITES,
    COUNTED_KINDS
};

/* The sending or the receiving half of an endpoint. */
struct direction {
    struct queue *queue;
    uint64_t default_flags;
    bool is_selective;
    bool has_counter;
};

struct endpoint {
    struct object object;
    TABLE(struct fi_ops_ep) ops;
    TABLE(struct fi_ops_cm) cm;
    TABLE(struct fi_ops_msg) msg;
    TABLE(struct fi_ops_tagged) tagged;
    TABLE(struct fi_ops_rma) rma;
    TABLE(struct fi_ops_atomic) atomic;
    struct domain *domain;
    struct vector *vector;
    struct peer *connection; /* NULL unless its type is FI_EP_MSG */
    struct direction transmit, receive;
    struct counter *counters[COUNTED_KINDS];
    uint64_t caps;
    uint64_t order;
    size_t context_bytes; /* of each context that belong to the provider */
    size_t prefix_bytes;
    size_t inject_bytes;
    /* A form_bit for each form of call that may go as in fast_path.h. */
    _Atomic uint32_t fast_forms;
    uint32_t enable_site;  /* 0 until it is enabled */
    bool is_opaque;        /* it has an alias or a shared context, whose calls the probe misses */
    bool takes_any_memory; /* so that the probe may give the provider a copy of a buffer */
    bool counts_fetches_as_writes; /* at their target, as `sockets` does against fi_endpoint(3) */
    char *shared_name;             /* of the shm provider's file */
};

void adopt_endpoint(struct fid_ep *ep, struct domain *domain, const struct fi_info *info,
                    uint32_t site);
void adopt_vector(struct fid_av *av, const struct domain *domain, const struct fi_av_attr *attr,
                  uint32_t site);
void adopt_counter(struct fid_cntr *cntr, uint32_t site);
int open_queue(struct fid_domain *fid, const struct domain *domain, struct fi_cq_attr *attr,
               struct fid_cq **cq, void *context, uint32_t site);

void watch_registrations(struct fi_ops_mr *table);
void watch_messages(struct fi_ops_msg *table);
void watch_tagged(struct fi_ops_tagged *table);
void watch_rma(struct fi_ops_rma *table);
void watch_atomics(struct fi_ops_atomic *table);

/* Lists an endpoint's name in the directory, as this rank's. */
void claim_name(struct endpoint *endpoint);
void release_name(struct endpoint *endpoint);
struct peer *new_peer(fi_addr_t address);

/* NULL if the address is not in the endpoint's vector. */
struct peer *peer_at(const struct endpoint *endpoint, fi_addr_t address);

/* RL_PEER_NONE while no rank has claimed its name. */
int rank_of(const struct endpoint *endpoint, struct peer *peer);

/* From now on a counter shows these accesses by others to any of the domain's regions. */
void count_remote_accesses(struct domain *domain, uint64_t flags);

#pragma GCC visibility pop

#endif
