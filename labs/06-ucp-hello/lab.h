/* Lab 6: the functions that you write, and a few that are supplied. */
#ifndef LAB_H
#define LAB_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

/* The last argument of a call ending in _nbx, when you want none of its options. */
#define NO_OPTIONS (&(const ucp_request_param_t){.op_attr_mask = 0})

ucs_status_t make_context(const char *transports, ucp_context_h *context);

/* A copy of a worker's address, in memory from malloc. */
struct address {
    void *bytes;
    size_t length;
};

struct address make_worker(ucp_context_h context, ucp_worker_h *worker);

ucp_ep_h connect_over(int socket, ucp_worker_h worker, struct address own, FILE *report);

/* Supplied for stage 6.3. Each returns when all of the bytes have moved. */
void write_all(int socket, const void *data, size_t bytes);
void read_all(int socket, void *data, size_t bytes);

/* You write this in stage 6.4. In the stages after that it is supplied. */
ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result);

ucs_status_ptr_t start_send(ucp_ep_h endpoint, int sender, int kind, const int *value);
int receive_from(ucp_worker_h worker, int sender, int kind);
int receive_from_anyone(ucp_worker_h worker, int kind, int *sender);

struct session {
    ucp_context_h context;
    ucp_worker_h worker;
    ucp_ep_h *endpoints;
    int endpoint_count;
    void *spare_receive; /* a request that is still pending */
};

void shut_down(struct session *session);

/* Supplied for stage 6.6. A barrier of all ranks, which keeps `worker` making progress. */
void meet_others(ucp_worker_h worker);

void run_threads(int count);

/* Supplied for stage 6.7. Thread `number` talks with the same thread of another rank. */
void talk(ucp_context_h context, ucp_worker_h worker, int number);

#endif
