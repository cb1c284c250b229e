/* Lab 8: the functions that you write, and a few that are supplied. */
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

void count_votes(ucp_worker_h worker, struct remote tally, const int *votes, int count);

void work(ucp_worker_h worker, struct remote counter, int total);

/* Supplied for stage 8.2. */
void do_task(int number);

void set_flags(ucp_worker_h worker, struct remote word, uint64_t flags);
void clear_flags(ucp_worker_h worker, struct remote word, uint64_t flags);
void toggle_flags(ucp_worker_h worker, struct remote word, uint64_t flags);
bool claim_flag(ucp_worker_h worker, struct remote word, uint64_t flag);

void lock(ucp_worker_h worker, struct remote word, uint64_t me);
void unlock(ucp_worker_h worker, struct remote word);

enum {
    MAX_ENTRY = 64,
    MAX_LOG = 4096
};

struct log {
    int length;
    int values[MAX_LOG];
};

void serve_log(ucp_worker_h worker, struct log *log);
void append(ucp_worker_h worker, ucp_ep_h owner, const int *entry, int count);

#endif
