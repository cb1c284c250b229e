/* In strict mode, the memory that an operation reads or fills is MPI's until it is complete. */
#ifndef RL_PROBE_MPI_BUFFER_USE_H
#define RL_PROBE_MPI_BUFFER_USE_H

#include "probe/core/held_buffers.h"
#include "probe/mpi/types.h"

#pragma GCC visibility push(hidden)

/* What MPI's folder knows of a buffer, beside what the watcher does. */
struct rl_buffer_use {
    struct rl_held_buffer held;
    MPI_Op op;          /* that combines its values, or NULL */
    bool is_read_first; /* it is filled, but in place */
    bool is_for_file;
    struct rl_spans spans;
};

/* rl_check_buffer, with what MPI adds to that. */
void rl_buffer_use_check(struct rl_buffer_use *use);

/* Parts of that, for a checked build: the datatype suits the buffer, and the data has values. */
void rl_check_buffer_type(const struct rl_buffer_use *use);
void rl_check_values_set(const struct rl_buffer_use *use);
enum rl_treatment rl_treatment_of(MPI_Op op);

/* A receive or a collective has filled so many bytes. Any unset ones are watched for a reader. */
void rl_watch_unset_arrival(const struct rl_buffer_use *use, uint64_t bytes, bool is_message);

/* For a persistent request, whose datatype may be freed before it is started. */
void rl_buffer_use_outlive_type(struct rl_buffer_use *use);

/* rl_buffer_use_check, and then the buffer is held until it is returned or dropped. */
void rl_buffer_use_begin(struct rl_buffer_use *use);

/* rl_note_read, and for a blocking call rl_note_filled. */
void rl_buffer_use_note_read(const struct rl_buffer_use *use);
void rl_buffer_use_note_filled(const struct rl_buffer_use *use, uint64_t bytes);

#pragma GCC visibility pop

#endif
