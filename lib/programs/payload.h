/* What `ranklab doctor` moves from rank 0 to rank 1: large enough to need the bulk path. */
#ifndef RL_PROGRAMS_PAYLOAD_H
#define RL_PROGRAMS_PAYLOAD_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PAYLOAD_BYTES = 1 << 20
};

static unsigned char payload[PAYLOAD_BYTES];

#define REQUIRE(condition) require(condition, #condition)

static inline void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static inline void fill_payload(void)
{
    for (int i = 0; i < PAYLOAD_BYTES; i++)
        payload[i] = (unsigned char)(i % 251);
}

static inline void verify_payload(const char *route)
{
    for (int i = 0; i < PAYLOAD_BYTES; i++)
        REQUIRE(payload[i] == i % 251);
    printf("moved 1 MiB between two ranks %s\n", route);
}

#endif
