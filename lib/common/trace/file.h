/* Trace files: a short header, then records (docs/formats.md). */
#ifndef RL_TRACE_FILE_H
#define RL_TRACE_FILE_H

#include "trace/record.h"

#include <ranklab/status.h>
#include <stdio.h>

enum {
    RL_TRACE_VERSION = 1
};

struct rl_trace_writer {
    FILE *file;
    uint64_t size;
    uint64_t cap;
    uint64_t checkpoint; /* where the latest one starts */
    uint64_t omitted;
};

/* Takes over `file`. Once it holds `cap` bytes, only what a verdict needs is added. */
void rl_trace_begin(struct rl_trace_writer *writer, FILE *file, uint64_t cap);
bool rl_trace_is_full(const struct rl_trace_writer *writer);
void rl_trace_write(struct rl_trace_writer *writer, const struct rl_record *record);
void rl_trace_checkpoint(struct rl_trace_writer *writer, uint64_t time);
void rl_trace_undated_checkpoint(struct rl_trace_writer *writer, uint64_t time);

/* Ends and closes the file. RL_ERR_IO if any write failed. */
rl_status rl_trace_end(struct rl_trace_writer *writer, uint64_t time);

/* RL_ERR_FORMAT if this is no trace, RL_ERR_VERSION if its format is newer than ours. */
rl_status rl_trace_read_header(FILE *file);

/* The next record of a known kind; RL_END after the last, RL_ERR_TRUNCATED at a cut. */
rl_status rl_trace_read(FILE *file, union rl_any_record *record);

/* The same, adding to `offset` the size of each whole record that it passes. */
rl_status rl_trace_read_counting(FILE *file, union rl_any_record *record, uint64_t *offset);

#endif
