/*
 * What the probes in a run's ranks tell each other, through shared memory. UCP and libfabric know
 * no ranks, and an origin knows nothing of the memory that it writes to, so each rank lists its
 * addresses and regions here. Where the directory has no answer, a probe judges nothing.
 */
#ifndef RL_PROBE_CORE_DIRECTORY_H
#define RL_PROBE_CORE_DIRECTORY_H

#include "trace/recorder.h"

/* Says that `name`, a number by which the API tells its addresses apart, belongs to this rank. */
void rl_claim_name(enum rl_api api, uint64_t name);

/* RL_PEER_NONE if no rank, or more than one, has claimed it. */
int rl_owner_of(enum rl_api api, uint64_t name);

enum rl_access {
    RL_MAY_READ = 1 << 0,
    RL_MAY_WRITE = 1 << 1,
};

/* Memory that a rank has opened to others. */
struct rl_open_region {
    _Atomic uint32_t serial; /* never 0 while it is open, and different for each region */
    uint16_t api;
    uint16_t access;
    uint64_t address;
    uint64_t length;
    uint64_t key;   /* where the API's keys are numbers */
    uint64_t shift; /* from `address` to where the bytes are, for the GPU simulator's memory */
};

enum {
    RL_MAX_OPEN_REGIONS = 1024 /* in one rank; past this, accesses to that rank go unchecked */
};

/* Lists a region, setting its serial. NULL if there is no room. */
struct rl_open_region *rl_list_region(const struct rl_open_region *region);
void rl_update_region(const struct rl_open_region *region); /* after a change to it */
void rl_unlist_region(struct rl_open_region *region);

/* A rank's slots, of which those with serial 0 are empty. NULL if its list is not complete. */
const struct rl_open_region *rl_regions_of(int rank, size_t *count);

/* NULL once the region has been closed. */
const struct rl_open_region *rl_region_by_serial(int rank, uint32_t serial);

static inline bool rl_region_holds(const struct rl_open_region *region, uint64_t address,
                                   uint64_t bytes)
{
    return address >= region->address && address - region->address <= region->length &&
           bytes <= region->length - (address - region->address);
}

/*
 * Moves whenever `rank` takes a message with this tag, and now and then for another tag. In strict
 * mode a send waits for it to move, as a large one would wait for its receiver.
 */
_Atomic uint32_t *rl_receive_count(int rank, uint64_t tag);
void rl_count_receive(uint64_t tag);

/* The publications to one rank's memory (trace/order_records.h). */
struct rl_publications {
    _Atomic uint64_t bell; /* never has the same value twice, so that a load need watch only this */
    _Atomic uint32_t begun[RL_MAX_RANKS]; /* by origin */
};

const struct rl_publications *rl_publications_to(int target);

/* Counts one before it can be seen, and returns its number. */
uint32_t rl_publish(int target, bool rings);

/* Another rank's block, for a sample of what it is doing. All zeros if it is on another host. */
const volatile struct rl_block *rl_block_of(int rank);

#endif
