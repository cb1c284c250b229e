/*
 * One rank's part in a collective. The machine times it by a named algorithm, whose messages hold
 * nothing. The real bytes go by the shortest way: each share is sent as its giver enters, and
 * received as its taker leaves. So a reduction adds in the order of the ranks on every machine.
 */
#ifndef RL_MACHINE_MPI_EXCHANGE_H
#define RL_MACHINE_MPI_EXCHANGE_H

#include "machine/mpi/layer.h"
#include "trace/record.h"

#pragma GCC visibility push(hidden)

struct rl_share {
    struct rl_buffer buffer;
    int source; /* in the world */
    int slot;
};

struct rl_modelled_exchange {
    MPI_Comm comm;
    struct rl_team *team;
    struct rl_sim_collective timing;
    uint64_t gives[RL_MAX_RANKS], takes[RL_MAX_RANKS], blocks[RL_MAX_RANKS];
    int error; /* the first in its arguments, whose handler has been called */

    struct rl_takings {
        uint64_t key;
        MPI_Op op; /* that combines the shares, which all have one buffer; or NULL */
        int count, room;
        struct rl_share *shares;
    } takings;
};

/* One that has no root gives 0. */
int rl_exchange_begin(struct rl_modelled_exchange *exchange, MPI_Comm comm,
                      enum rl_sim_collective_kind kind, int root);

/* To the members from `first` to `last`. `slot` tells several shares for one peer apart. */
void rl_give(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, int first, int last,
             int slot);
void rl_take(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, int from, int slot);

/* The shares that it takes are combined into one. Call it before any is given. */
void rl_combine(struct rl_modelled_exchange *exchange, struct rl_buffer buffer, MPI_Op op);

/*
 * Where all get the same, the first member alone takes the shares, and passes `whole` on to each
 * one's own. That is twice as many messages as members, and not their square.
 */
void rl_pass_on(struct rl_modelled_exchange *exchange, struct rl_buffer whole);

/* With no handle it waits for the end. */
int rl_exchange_start(struct rl_modelled_exchange *exchange, MPI_Request *handle);

/* `index` items on from a buffer's address, `count` of them. */
struct rl_buffer rl_part_of(const void *address, MPI_Aint index, int count, MPI_Datatype type);

/* Defines a collective and its non-blocking twin. The body that follows describes `exchange`. */
#define COLLECTIVE(name, immediate, kind, root, parameters, arguments)                      \
    static void describe_##name(struct rl_modelled_exchange *exchange, UNWRAP parameters);  \
    MODEL(immediate, (UNWRAP parameters, MPI_Request * handle), (UNWRAP arguments, handle)) \
    {                                                                                       \
        struct rl_modelled_exchange exchange;                                               \
        TRY(rl_exchange_begin(&exchange, comm, kind, root));                                \
        describe_##name(&exchange, UNWRAP arguments);                                       \
        return rl_exchange_start(&exchange, handle);                                        \
    }                                                                                       \
    MODEL(name, parameters, arguments)                                                      \
    {                                                                                       \
        return model_##immediate(UNWRAP arguments, NULL);                                   \
    }                                                                                       \
    static void describe_##name(struct rl_modelled_exchange *exchange, UNWRAP parameters)

#pragma GCC visibility pop

#endif
