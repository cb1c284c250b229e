/*
 * UCP on a modelled machine. Contexts, workers and mapped memory are the real ones. Endpoints,
 * keys and requests are the layer's own, so that nothing that the program sees depends on when the
 * real library gets something done. Beneath them, a link carries the bytes to each other worker.
 */
#ifndef RL_MACHINE_UCP_OBJECTS_H
#define RL_MACHINE_UCP_OBJECTS_H

#include "machine/ucp/library.h"

#include <netinet/in.h>
#include <sys/queue.h>

#pragma GCC visibility push(hidden)

struct context {
    ucp_context_h real;
    LIST_ENTRY(context) in_process;
    size_t request_size;
    ucp_request_init_callback_t request_init;
    ucp_request_cleanup_callback_t request_cleanup;
    struct request *spare_requests;
};

enum {
    ORDINAL_BITS = 16, /* a worker's id is its process, then its place among that one's workers */
    LONGEST_ADDRESS = 4000
};

/* What every process can see of a worker. */
struct shared_worker {
    bool is_open;
    uint64_t client_id;
    char real_address[LONGEST_ADDRESS];
};

TAILQ_HEAD(operations, operation);
TAILQ_HEAD(arrivals, arrival);

struct worker {
    ucp_worker_h real; /* NULL once it is destroyed, though the machine may still speak of it */
    LIST_ENTRY(worker) in_process;
    struct context *context;
    uint32_t id;
    struct shared_worker *shared;
    struct link **links; /* a list for each process */
    LIST_HEAD(, endpoint) endpoints;
    LIST_HEAD(, handler) handlers;
    LIST_HEAD(, listener) listeners;
    uint32_t messages_sent;
    uint64_t accesses_begun;
    size_t open_accesses;
    struct operations flushes;
    struct operations complete; /* of which the program has yet to hear */
    struct arrivals arrivals;   /* likewise */
    struct arrivals streamed;   /* that no receive has used up */
    uint64_t messages_noticed;
    bool is_signalled;
    int wakeup; /* a descriptor, or -1 */
};

struct link {
    struct link *next;
    uint32_t peer; /* a worker's id */
    const struct shared_worker *shared;
    ucp_ep_h real;      /* made for the first transfer, since most pairs of ranks have none */
    uint32_t endpoints; /* made from the peer's address so far */
};

struct endpoint {
    uint64_t mark;
    struct worker *worker;
    LIST_ENTRY(endpoint) in_worker;
    struct link *link;
    uint32_t stream;     /* the same at both ends */
    uint32_t connection; /* 0 unless it joins a client and a server */
    bool is_client;
    struct sockaddr_storage server;
    ucp_err_handler_t on_failure;
    void *user_data;
    ucs_status_t status;
    size_t open_accesses;
    struct operations stream_receives;
};

/* These tell the layer's channels and shared objects from each other, and from other layers'. */
enum space {
    TAGGED_CHANNEL,
    ARRIVALS_CHANNEL,
    SHARED_WORKER,
    SHARED_PORTS,
};

static inline uint64_t name_in(enum space space, uint32_t id)
{
    return (uint64_t)'U' << 56 | (uint64_t)space << 48 | id;
}

static inline int process_of(uint32_t worker)
{
    return (int)(worker >> ORDINAL_BITS);
}

/* workers.c. Each is NULL for one that a library has made for itself. */
struct context *own_context(ucp_context_h handle);
struct worker *own_worker(ucp_worker_h handle);

struct shared_worker *shared_worker(uint32_t id);

/* addresses.c. False if these bytes are not an address. */
bool read_address(const ucp_address_t *address, uint32_t *id);

/* endpoints.c */
struct endpoint *new_endpoint(struct worker *worker, uint32_t peer);
void fail_endpoint(struct endpoint *endpoint, ucs_status_t status);

/* links.c ------------------------------------------------------------------------------------ */

struct link *link_to(struct worker *worker, uint32_t peer);

/* NULL if the peer has gone. */
ucp_ep_h real_endpoint(struct worker *worker, struct link *link);

/* Waits for what a real call has returned, in no modelled time. */
ucs_status_t finish_really(const struct link *link, ucs_status_ptr_t result);

static inline uint32_t sender_of(const struct rl_sim_message *message)
{
    return (uint32_t)(message->label >> 32);
}

/* Hands the bytes to the peer's real worker, where they wait under the label that this returns. */
uint64_t send_really(struct worker *worker, struct link *link, const ucp_dt_iov_t *pieces,
                     size_t count);
void receive_really(struct worker *worker, const struct rl_sim_message *message, void *bytes);

void close_links(struct worker *worker);

#pragma GCC visibility pop

#endif
