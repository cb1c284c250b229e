/* In strict mode, a rank records its own loads and stores in memory that others can reach. */
#ifndef RL_PROBE_CORE_EXPOSED_H
#define RL_PROBE_CORE_EXPOSED_H

#include "trace/recorder.h"

struct rl_exposure;

/*
 * Before any other rank can know of it. `is_watched` is false for memory that is used by code with
 * no hooks, as a GPU's is. NULL outside strict mode, and for no bytes.
 */
struct rl_exposure *rl_expose(struct rl_range range, bool is_watched);

/* Memory of `owner`'s, who may be this rank, that several have mapped. It has it at `address`. */
struct rl_exposure *rl_expose_shared(struct rl_range range, int owner, uint64_t address);

/* Accepts NULL. */
void rl_end_exposure(struct rl_exposure *exposure);

#endif
