/* What the judges of lab 15 share. */
#ifndef COMMON_H
#define COMMON_H

#include <inttypes.h>
#include <ranklab/judge.h>
#include <string.h>

/* Whole numbers, so that every order of adding gives the same sum. */
static inline double *random_vector(rl_case *c)
{
    double *vector = rl_room(c, c->size, sizeof *vector);
    for (int i = 0; i < c->size; i++)
        vector[i] = rl_random_int(&c->random, 1, 9999);
    return vector;
}

/* Each rank gets `data`, which must come back as the sum of them all. */
static inline void prepare_allreduce(rl_case *c)
{
    double *sum = rl_room(c, c->size, sizeof *sum);
    rl_describe(c, "count = %d", c->size);
    for (int rank = 0; rank < c->ranks; rank++) {
        const double *own = random_vector(c);
        rl_give_doubles(c, rank, "data", own, c->size);
        for (int i = 0; i < c->size; i++)
            sum[i] += own[i];
    }
    for (int rank = 0; rank < c->ranks; rank++)
        rl_want_doubles(c, rank, "data", sum, c->size);
}

static inline uint64_t vector_bytes(const rl_case *c)
{
    return c->size * sizeof(double);
}

static inline int floor_log2(int n)
{
    int log = 0;
    while ((n /= 2) > 0)
        log++;
    return log;
}

static inline void require_messages_only(rl_case *c)
{
    const char *advice = "This stage is about what happens inside MPI_Allreduce. Use messages.";
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_COLLECTIVE)
        rl_reject(c, RL_FORBIDDEN_CALL, step, advice, "%s is a collective", step->name);
}

struct sent {
    int messages;
    uint64_t bytes;
    const rl_step *last; /* NULL if there is none */
};

static inline struct sent sent_by(const rl_case *c, int rank)
{
    struct sent sent = {0};
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
        if (step->kind == RL_STEP_SEND && step->peer != rank)
            sent = (struct sent){sent.messages + 1, sent.bytes + step->bytes, step};
    return sent;
}

#endif
