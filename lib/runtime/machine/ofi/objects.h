/*
 * libfabric on a modelled machine. The program chooses among the real providers, but each object
 * that it opens is the layer's own, so that nothing that it sees depends on when a real provider
 * gets something done. One real endpoint in each process, the carrier, moves all the bytes.
 */
#ifndef RL_MACHINE_OFI_OBJECTS_H
#define RL_MACHINE_OFI_OBJECTS_H

#include "machine/core/activities.h"
#include "probe/core/handles.h"

#include <netinet/in.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_tagged.h>
#include <string.h>
#include <sys/queue.h>

#pragma GCC visibility push(hidden)

/* fabrics.c ---------------------------------------------------------------------------------- */

void *real_function(const char *name);
#define REAL(name) ((__typeof__(name) *)real_function(#name))

__attribute__((noreturn)) void refuse(const char *what);

/* For a table's entry of any type. */
#define DEFINE_REFUSAL(name, what) \
    static int name(void)          \
    {                              \
        refuse(what);              \
    }
#define ANY_TYPE(function) ((void *)(function))

int not_implemented(void);
const char *error_text(void *queue, int error, const void *data, char *text, size_t room);

/* Only regions are ever freed, since the machine may yet speak of any other. */
#define OBJECT_OPS(close_, bind_, control_)                                            \
    {                                                                                  \
        .size = offsetof(struct fi_ops, ops_open) + sizeof(void *), .close = (close_), \
        .bind = ANY_TYPE(bind_), .control = ANY_TYPE(control_),                        \
        .ops_open = ANY_TYPE(not_implemented)                                          \
    }

/* `users` counts the objects that were opened from one, or bound to it, and are still open. */
struct fabric {
    struct fid_fabric fid;
    int users;
};

struct domain {
    struct fid_domain fid;
    struct fabric *fabric;
    int users;
    uint64_t id;
    uint32_t address_format;
    bool takes_addresses; /* and not offsets, for remote memory */
    bool chooses_keys;
    uint64_t keys_chosen;
};

/* An id is a process, then a domain's place within that, then an endpoint's. None is 0. */
enum {
    DOMAIN_SHIFT = 18,
    PROCESS_SHIFT = 32,
};

static inline int process_of(uint64_t id)
{
    return (int)(id >> PROCESS_SHIFT);
}

static inline uint64_t domain_of(uint64_t id)
{
    return id >> DOMAIN_SHIFT << DOMAIN_SHIFT;
}

/* These tell the layer's channels and shared objects from each other, and from other layers'. */
enum space {
    PLAIN_CHANNEL,
    TAGGED_CHANNEL,
    SHARED_CARRIER,
    SHARED_NOTICE,
    SHARED_NAME,
    SHARED_PORTS,
    SHARED_REGION,
};

static inline uint64_t name_in(enum space space, uint64_t id)
{
    return (uint64_t)'F' << 56 | (uint64_t)space << 52 | (id & ((UINT64_C(1) << 52) - 1));
}

/* names.c ------------------------------------------------------------------------------------ */

struct name {
    size_t length;
    bool is_text;
    union {
        struct sockaddr_in socket;
        char bytes[128];
    };
};

/* Its length is 0 if these bytes are not a name. */
struct name name_at(const void *bytes, uint32_t format);

/* Completes the name that `info` asks for, so that no other endpoint has it. */
struct name new_name(const struct fi_info *info, uint64_t id);

bool claim_name(const struct name *name, uint64_t id); /* false if another has it */
void release_name(const struct name *name);
uint64_t owner_of(const struct name *name); /* 0 if it has none */

/* As fi_getname does. */
int give_name(const struct name *name, void *bytes, size_t *length);

/* vectors.c ---------------------------------------------------------------------------------- */

struct vector {
    struct fid_av fid;
    struct domain *domain;
    int users;
    struct peer {
        struct name name;
        uint64_t id; /* 0 until it is known */
        int insertions;
    } * peers;
    size_t count;
};

int open_vector(struct fid_domain *domain, struct fi_av_attr *attr, struct fid_av **made,
                void *context);

/* NULL if the address is not in the vector. */
const struct peer *peer_at(struct vector *vector, fi_addr_t address);
fi_addr_t address_of(struct vector *vector, uint64_t id);

/* queues.c, counters.c and events.c ---------------------------------------------------------- */

/* What the three have in common, just after their fids. */
struct waitable {
    int users;
    int *parents_users;
    bool can_wait;
    int wakeup; /* a descriptor, or -1 */
    bool (*is_ready)(void *object);
};

struct waitable new_waitable(int *parents_users, enum fi_wait_obj kind, bool (*is_ready)(void *));
int control_waitable(struct waitable *waitable, void *object, int command, void *argument);
int close_waitable(struct waitable *waitable);

struct completion {
    STAILQ_ENTRY(completion) in_queue;
    struct fi_cq_tagged_entry entry;
    fi_addr_t source;
    int error;
    size_t overflow;
};

struct queue {
    struct fid_cq fid;
    struct waitable waitable;
    size_t entry_bytes;
    bool is_signalled;
    STAILQ_HEAD(, completion) completions;
};

int open_queue(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **made,
               void *context);
void add_completion(struct queue *queue, struct completion completion);

struct counter {
    struct fid_cntr fid;
    struct waitable waitable;
    uint64_t value, errors;
    uint64_t value_seen, errors_seen;
};

int open_counter(struct fid_domain *domain, struct fi_cntr_attr *attr, struct fid_cntr **made,
                 void *context);

struct events {
    struct fid_eq fid;
    struct waitable waitable;
    STAILQ_HEAD(, event) events;
    struct event *latest_error; /* whose data the program may still be reading */
};

int open_events(struct fid_fabric *fabric, struct fi_eq_attr *attr, struct fid_eq **made,
                void *context);
void add_connection_event(struct events *queue, uint32_t kind, struct fid *fid,
                          struct fi_info *info, const void *data, size_t bytes);
void add_error_event(struct events *queue, struct fid *fid, int error, const void *data,
                     size_t bytes);

/* endpoints.c and connections.c -------------------------------------------------------------- */

struct direction {
    struct queue *queue;
    bool is_selective;
    uint64_t default_flags;
};

enum counted {
    SENDS,
    RECEIVES,
    READS,
    WRITES,
    REMOTE_READS,
    REMOTE_WRITES,
    COUNTED_KINDS
};

/* A passive one has only the first three members of `fid`, and no domain. */
struct endpoint {
    struct fid_ep fid;
    LIST_ENTRY(endpoint) in_process;
    uint64_t id;
    struct domain *domain;
    int *parents_users;
    struct fi_info *info;
    struct name name;
    bool has_claimed_name;
    bool is_enabled;
    bool is_closed;
    struct vector *vector;
    struct events *events;
    struct direction transmit, receive;
    struct counter *counters[COUNTED_KINDS];
    size_t least_room; /* for which a multi-receive's buffer is kept */
    size_t open_accesses;
    TAILQ_HEAD(, receive) receives;
    struct peer connection;
    bool is_connected;
};

int open_endpoint(struct fid_domain *fid, struct fi_info *info, struct fid_ep **made,
                  void *context);
int open_passive_endpoint(struct fid_fabric *fabric, struct fi_info *info, struct fid_pep **made,
                          void *context);
struct endpoint *endpoint_with(uint64_t id); /* of this process; NULL if it is closed */
int enable_endpoint(struct endpoint *endpoint);
int take_name(struct endpoint *endpoint);

static inline bool is_connection(const struct endpoint *endpoint)
{
    return endpoint->info->ep_attr->type == FI_EP_MSG;
}

void adopt_request(struct endpoint *endpoint, struct fid *fid);
void disconnect(struct endpoint *endpoint);

extern struct fi_ops_cm connection_ops;
extern struct fi_ops_msg message_ops;
extern struct fi_ops_tagged tagged_ops;
extern struct fi_ops_rma rma_ops;
extern struct fi_ops_atomic atomic_ops;

/* regions.c ---------------------------------------------------------------------------------- */

/* What every process can see of one. */
struct shared_region {
    bool is_open;
    uint64_t access;
    uint64_t start; /* as the program's accesses name it */
    uint64_t length;
    uint64_t real_start; /* and as the carrier's do */
    uint64_t real_key;
    struct counter *counter; /* in its owner's memory; may be NULL */
};

extern struct fi_ops_mr region_ops;
const struct shared_region *shared_region(uint64_t domain, uint64_t key);

#pragma GCC visibility pop

#endif
