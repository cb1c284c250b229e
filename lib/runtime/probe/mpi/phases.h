/*
 * Where a rank stands among the others, for its records of file accesses. A phase lasts from one
 * collective that holds every rank to the next. Each other start or finish of an operation is a
 * contact, by which the rank might order itself with another.
 */
#ifndef RL_PROBE_MPI_PHASES_H
#define RL_PROBE_MPI_PHASES_H

#include "probe/mpi/probe.h"

#pragma GCC visibility push(hidden)

struct rl_phase {
    uint64_t number;
    uint64_t contacts; /* so far */
};

/* The end of this phase will then be recorded too. */
struct rl_phase rl_phase_now(void);

/* Just after the collective that ends it has finished. */
void rl_end_phase(void);

/* So many starts and finishes involve no other rank. */
void rl_discount_contacts(unsigned count);

/* From now on there may be contacts that are no operation, as through a window's memory. */
void rl_expect_unseen_contacts(void);

#pragma GCC visibility pop

#endif
