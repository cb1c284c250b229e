/* Messages for which the program posts no receive. Its ucp_worker_progress takes them. */
#ifndef RL_MACHINE_UCP_ARRIVALS_H
#define RL_MACHINE_UCP_ARRIVALS_H

#include "machine/ucp/operations.h"

#include <stdalign.h>

#pragma GCC visibility push(hidden)

enum arrival_kind {
    ACTIVE_MESSAGE,
    STREAM_DATA,
    CONNECTION_REQUEST,
    CONNECTION_ENDED,
};

/* What stands in such a message's tag. */
union envelope {
    uint64_t tag;
    struct {
        uint64_t kind : 4;
        uint64_t send_flags : 12; /* of an active message */
        uint64_t id : 16;         /* of its handler; a listener's port; or why a connection ends */
        uint64_t value : 32;      /* the length of its header; or a stream or a connection */
    };
};

struct arrival {
    struct rl_activity activity;
    TAILQ_ENTRY(arrival) in_queue;
    struct worker *worker;
    union envelope envelope;
    uint32_t sender;
    const struct rl_sim_message *announced; /* an active message whose data is not yet asked for */
    struct operation *fetch;                /* that has asked for it */
    bool is_in_handler;
    bool is_released;
    size_t used; /* of a stream's bytes */
    size_t size;
    alignas(max_align_t) char bytes[];
};

static inline struct rl_sim_message message_in(const struct endpoint *endpoint,
                                               union envelope envelope)
{
    return (struct rl_sim_message){.channel = name_in(ARRIVALS_CHANNEL, endpoint->link->peer),
                                   .tag = envelope.tag};
}

bool has_arrivals(const struct worker *worker);

/* After a poll. Returns how many the program has been given. */
unsigned deliver_arrivals(struct worker *worker);

/* Each of these takes over the arrival. */
void handle_active_message(struct arrival *arrival);
void add_to_stream(struct arrival *arrival);
void handle_connection(struct arrival *arrival);

/* Of one that is not eager: whether its handler is to run before its data has come. */
bool is_fetched_later(const struct arrival *arrival);

void end_stream_receives(struct endpoint *endpoint, ucs_status_t status);

/* connections.c */
ucs_status_t connect_to_server(struct worker *worker, const ucs_sock_addr_t *server,
                               struct endpoint **made);
struct endpoint *accept_client(struct worker *worker, ucp_conn_request_h request);
void disconnect(struct endpoint *endpoint);
struct sockaddr_storage client_address(const struct sockaddr_storage *server, uint32_t connection);

#pragma GCC visibility pop

#endif
