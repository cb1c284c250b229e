/* What a process learns without a receive: of remote accesses to it, and of connections. */
#ifndef RL_MACHINE_OFI_NOTICES_H
#define RL_MACHINE_OFI_NOTICES_H

#include "machine/ofi/objects.h"

#pragma GCC visibility push(hidden)

enum {
    MOST_CONNECTION_DATA = 256
};

enum notice_kind {
    ACCESSED,
    CONNECTION_REQUESTED,
    CONNECTION_ACCEPTED,
    CONNECTION_REFUSED,
    CONNECTION_ENDED,
};

struct notice {
    enum notice_kind kind;
    uint64_t sender, target; /* endpoints' ids */
    rl_time time;
    union {
        struct {
            struct fi_cq_tagged_entry entry;
            struct counter *counter; /* of the region */
        } access;
        struct {
            struct name name;
            size_t bytes;
            char data[MOST_CONNECTION_DATA];
        } connection;
    };
};

/* From now on this process is told of every access, and not only of those that carry data. */
void ask_for_notices(void);
bool wants_notices(int process);

/* In the on_arrival of an access, which is news to its target. */
void post_notice(const struct notice *notice);

/* Puts those that had come by `time` into their queues and counters. */
void take_notices(rl_time time);

/* connections.c */
void note_connection(struct endpoint *endpoint, const struct notice *notice);

#pragma GCC visibility pop

#endif
