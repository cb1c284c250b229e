/*
 * What a strict rank records for lib/analysis/order, beside its calls: the memory that it reaches,
 * and the steps that order those accesses. This is part of the format in record.h.
 *
 * Memory is named by its owner's own addresses, whichever API reaches it. A *path* is a number by
 * which an origin groups the accesses that complete together: a window, a worker, an endpoint.
 *
 * A *publication* is a write that another rank may be waiting to see: a flag, an atomic, an unlock.
 * Each rank numbers those to each target from 1. A reader cannot tell which write it has read, so
 * it records how many each origin had begun by then, and no clock is needed to order the two.
 */
#ifndef RL_TRACE_ORDER_RECORDS_H
#define RL_TRACE_ORDER_RECORDS_H

#include <stdint.h>

enum {
    RL_WORD_BYTES = 8 /* the most that a flag can have */
};

enum rl_access_flag {
    RL_ACCESS_WRITES = 1 << 0,
    RL_ACCESS_FETCHES = 1 << 1, /* it writes, and brings back what was there */
    RL_ACCESS_ATOMIC = 1 << 2,
    RL_ACCESS_VOLATILE = 1 << 3,
    RL_ACCESS_WORDS = 1 << 4,    /* a word at a time */
    RL_ACCESS_IN_EPOCH = 1 << 5, /* between MPI's fences, or a start and a complete */
    RL_ACCESS_ALONE = 1 << 6,    /* RL_COMPLETES_ONE may name it */
    RL_ACCESS_BY_CALL = 1 << 7,  /* a library's use of the caller's own buffer */
    RL_ACCESS_REPEATED = 1 << 8, /* it is on record already, but a load may have seen more */
};

/* Bytes from `start` up to `end`. */
struct rl_range {
    uint64_t start;
    uint64_t end;
};

/* A put, a get or an atomic. */
struct rl_remote_access {
    uint64_t id; /* from 1, in the order of this process's calls */
    uint64_t path;
    uint64_t base; /* of the window or the region, from which a finding counts bytes */
    /* The writes on its path up to this id take effect before it does, and so do the reads. */
    uint64_t after_writes;
    uint64_t after_reads;
    uint64_t content; /* a digest of what a put writes; 0 if it is not known */
    int32_t target;
    uint32_t flags;
    uint32_t publication; /* 0 if it is none */
    /* Two atomics are atomic together only if these agree. An operation of 0 goes with any. */
    uint16_t element_bytes;
    uint8_t is_real;
    uint8_t operation;
};

/* Some of a thread's own loads and stores, in memory that is open to others. */
struct rl_local_access {
    struct rl_range range;
    uint32_t site;
    uint32_t first; /* the first and the last of them, by their places in the batch */
    uint32_t last;
    uint32_t latest; /* like `last`, but counting those that only repeat an earlier one */
    uint32_t reserved;
    uint32_t publication;
    int32_t owner; /* another rank, in a window that is shared */
    uint32_t flags;
};

/* An origin had begun so many publications. */
struct rl_seen {
    uint32_t origin;
    uint32_t publications;
};

enum rl_ordering_kind {
    /* On `path` to `peer`, or with RL_PEER_ANY to all, the accesses up to the id in `value`. */
    RL_COMPLETES_ALL = 1,
    RL_COMPLETES_READS = 2,
    /* Those have landed for whoever takes this thread's next message or signal. */
    RL_ANNOUNCES = 3,
    RL_COMPLETES_ONE = 4, /* `value` is its id */
    /*
     * The latest access tells `peer` that it has landed, through a completion queue or a counter;
     * and a target is told so. `value` is all that the target could tell notices apart by.
     */
    RL_NOTIFIES = 5,
    RL_IS_NOTIFIED = 6,
    /* `path` is the window's channel. */
    RL_LOCKS_SHARED = 7,
    RL_LOCKS_EXCLUSIVE = 8,
    RL_UNLOCKS = 9,
    /* `bytes` bytes at `value`. With the second, the owner's loads and stores are not seen. */
    RL_EXPOSES = 10,
    RL_EXPOSES_UNWATCHED = 11,
    /* A digest of the message whose send this thread starts, or whose receive it finishes, next. */
    RL_CONTENT = 12,
    /* Between the threads of one process. `value` names the lock, barrier, task or thread. */
    RL_RELEASES = 13,
    RL_ACQUIRES = 14,
    RL_WITHDRAWS = 15, /* what it has exposed */
};

struct rl_ordering {
    uint32_t kind;
    int32_t peer;
    uint64_t path;
    uint64_t value;
    uint64_t bytes;
    uint32_t publication; /* of an unlock */
    uint32_t reserved;
};

#endif
