/* For each byte of a file, each rank's latest write and latest read. */
#ifndef RL_DIAGNOSE_FILE_HISTORY_H
#define RL_DIAGNOSE_FILE_HISTORY_H

#include "model/files.h"
#include "order/timestamps.h"

/* One piece of an access. */
struct rl_file_use {
    const struct rl_opening *opening;
    struct rl_range bytes;
    uint64_t digest; /* this and the next four are as in the record */
    uint64_t turn;
    uint64_t syncs;
    uint32_t flags;
    uint32_t site;
    int rank;
    bool is_scattered; /* the access has other pieces */
    struct rl_point event;
};

GTree *rl_file_history_new(void);

typedef void rl_file_use_visitor(void *context, const struct rl_file_use *earlier);

/* Visits the uses that it overlaps, some more than once, and then keeps a copy of it. */
void rl_add_file_use(GTree *history, const struct rl_file_use *use, rl_file_use_visitor *visit,
                     void *context);

#endif
