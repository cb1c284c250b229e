/*
 * In strict mode, each API's folder translates its one-sided calls into these records, for
 * lib/analysis/order. trace/order_records.h explains the words.
 */
#ifndef RL_PROBE_CORE_ORDERING_H
#define RL_PROBE_CORE_ORDERING_H

#include "trace/recorder.h"

/*
 * Records an access before it can take effect. The caller leaves `id` and `publication` to this,
 * and RL_ACCESS_WORDS too. A write must be followed by a completion, and so must a read.
 */
void rl_note_remote_access(struct rl_remote_access *access, uint32_t site,
                           const struct rl_range ranges[], size_t count);

/*
 * For a library that may yet refuse the access: call this before it, and rl_note_remote_access
 * afterwards in any case, with no ranges if it was refused.
 */
void rl_prepare_remote_access(struct rl_remote_access *access, const struct rl_range ranges[],
                              size_t count);

/* The id of this process's latest, which is what a flush or a fence that begins now covers. */
uint64_t rl_latest_remote_access(void);

/* An RL_UNLOCKS comes before the real unlock, and gets its publication here. */
void rl_note_ordering(uint32_t site, struct rl_ordering ordering);

/* After the completion of reads from `target` is recorded, once their data is here. */
void rl_note_seen(int target);

/* Of a message that names no source, so that its receive can be paired with its send. */
void rl_note_content(uint64_t digest);

/* The rest is shared with exposed.c, and the last two need the lock. */
void rl_lock_ordering(void);
void rl_unlock_ordering(void);

/* Delivers a list in as many records as it takes. Each starts as a copy of `record`. */
void rl_deliver_list(union rl_any_record *record, const void *items, size_t count);

/* Records the publications to `target` that are news, and says whether there were any. */
bool rl_deliver_seen(int target, bool ends_reads);

#endif
