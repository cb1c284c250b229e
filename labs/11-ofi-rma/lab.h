/* Lab 11: the functions that you write, and three helpers that stand in for lab 10. */
#ifndef LAB_H
#define LAB_H

#include <ranklab/boot.h>
#include <ranklab/ofi.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes a call, and stops the program with the reason if it returns an error. */
#define MUST(call)                                                            \
    do {                                                                      \
        const int result_ = (int)(call);                                      \
        if (result_ < 0) {                                                    \
            fprintf(stderr, "%s failed: %s\n", #call, fi_strerror(-result_)); \
            abort();                                                          \
        }                                                                     \
    } while (0)

/* Makes a call that starts a transfer, again and again until the provider takes it. */
#define POST(s, call)                                                               \
    do {                                                                            \
        ssize_t posting_;                                                           \
        while ((posting_ = (call)) == -FI_EAGAIN)                                   \
            fi_cq_read((s)->cq, NULL, 0);                                           \
        if (posting_ < 0) {                                                         \
            fprintf(stderr, "%s failed: %s\n", #call, fi_strerror((int)-posting_)); \
            abort();                                                                \
        }                                                                           \
    } while (0)

/* Waits for the queue's next entry, whichever operation it is for. */
static inline struct fi_cq_tagged_entry next_completion(const rl_station *s)
{
    struct fi_cq_tagged_entry entry;
    ssize_t found;
    while ((found = fi_cq_read(s->cq, &entry, 1)) == -FI_EAGAIN)
        continue;
    MUST(found);
    return entry;
}

/* All that a rank needs in order to reach a region of another's memory. */
struct remote {
    uint64_t start; /* what the provider calls the region's first byte */
    uint64_t key;
};

enum {
    MAX_RANKS = 8
};

struct fid_mr *share_memory(rl_station *s, void *base, size_t bytes, uint64_t wanted_key,
                            struct remote *all);

void deal_blocks(rl_station *s, const struct remote *inboxes, const int *blocks, int n);

void fetch_range(rl_station *s, const struct remote *parts, int n, int first, int count,
                 int *values);

void deliver(rl_station *s, fi_addr_t to, struct remote inbox, const int *data, int count);
void await_delivery(rl_station *s);

/* What rank 0 has registered in stage 11.5. Both start at 0. */
struct board {
    uint64_t next_job;
    uint64_t total;
};

/* Supplied: does a job, and returns its result. */
uint64_t do_job(uint64_t job);

void work_off(rl_station *s, struct remote board, uint64_t jobs);

#endif
