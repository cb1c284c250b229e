/* In strict mode, the memory that an operation reads or fills is MPI's until it is complete. */
#ifndef RL_PROBE_MPI_BUFFER_USE_H
#define RL_PROBE_MPI_BUFFER_USE_H

#include "probe/mpi/types.h"

#pragma GCC visibility push(hidden)

/* The caller sets the first six fields, and zeroes the rest. */
struct rl_buffer_use {
    uint32_t site;
    bool is_filled;
    int partner;        /* the peer of a receive or of a blocking send, plus 1; else 0 */
    MPI_Op op;          /* that combines its values, or NULL */
    bool is_read_first; /* it is filled, but in place */
    struct rl_spans spans;

    bool is_sealed;
    uint64_t fingerprint;
    struct rl_buffer_use *next;
    struct rl_buffer_use **link; /* what points to it, while it is listed */
};

/* The memory must exist, and no pending operation may be in the way. Enough for a blocking call. */
void rl_buffer_use_check(struct rl_buffer_use *use);

/* Parts of that, for a checked build: the datatype suits the buffer, and the data has values. */
void rl_check_buffer_type(const struct rl_buffer_use *use);
void rl_check_values_set(const struct rl_buffer_use *use);
enum rl_treatment rl_treatment_of(MPI_Op op);

/* For a persistent request, whose datatype may be freed before it is started. */
void rl_buffer_use_outlive_type(struct rl_buffer_use *use);

/* rl_buffer_use_check, and then the buffer is in use until that is ended or dropped. */
void rl_buffer_use_begin(struct rl_buffer_use *use);

/* Meanwhile, the program's own access to its one span is a finding. See rl_seal. */
bool rl_buffer_use_can_seal(const struct rl_buffer_use *use);
void rl_buffer_use_seal(struct rl_buffer_use *use);
void rl_buffer_use_unseal(struct rl_buffer_use *use);

/* The operation is complete, in the current call. Its memory must have been left alone. */
void rl_buffer_use_end(struct rl_buffer_use *use);

/* The probe will not learn when the operation is complete. */
void rl_buffer_use_drop(struct rl_buffer_use *use);

#pragma GCC visibility pop

#endif
