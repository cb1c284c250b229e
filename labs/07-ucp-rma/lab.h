/* Lab 7: the functions that you write, and one that is supplied. */
#ifndef LAB_H
#define LAB_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

/* The last argument of a call ending in _nbx, when you want none of its options. */
#define NO_OPTIONS (&(const ucp_request_param_t){.op_attr_mask = 0})

/* Supplied: waits for what a call ending in _nbx has returned, and frees it (stage 6.4). */
ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result);

/* All that it takes to reach a region of another rank's memory. */
struct remote {
    ucp_ep_h endpoint;
    uint64_t address; /* where the region starts, in that rank's memory */
    ucp_rkey_h key;
};

ucp_mem_h register_ints(ucp_context_h context, int *array, int count);
int *allocate_ints(ucp_context_h context, int count, ucp_mem_h *memory);

enum {
    MAX_KEY_BYTES = 1024
};

void send_key(ucp_context_h context, ucp_worker_h worker, ucp_ep_h endpoint, ucp_mem_h memory,
              void *base);
struct remote receive_key(ucp_worker_h worker, ucp_ep_h endpoint);

enum {
    READY_TAG = 7
};

void deliver(ucp_worker_h worker, struct remote table, int first, const int *values, int count);

struct node {
    int value;
    int next; /* the index of the next node, or -1 */
};

int sum_list(ucp_worker_h worker, struct remote nodes, int first);

enum {
    MAX_LETTER = 5000
};

struct mailbox {
    uint64_t flag; /* 0 until there is a letter, then its length */
    int letter[MAX_LETTER];
};

void post(ucp_worker_h worker, struct remote mailbox, const int *letter, int length);
int collect(ucp_worker_h worker, struct mailbox *own, int *letter);

/* Element i of the whole is element i % block of parts[i / block]. */
struct array {
    ucp_worker_h worker;
    int block;
    const struct remote *parts; /* by rank, this one's own included */
};

void array_get(const struct array *array, int first, int count, int *values);
void array_put(const struct array *array, int first, int count, const int *values);

#endif
