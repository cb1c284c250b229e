/* For every driver of this lab. */
#include "../lab.h"

#include <ranklab/stage_ucp.h>

ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result)
{
    return rl_rig_wait(worker, result);
}

static inline struct remote remote_of(const rl_rig *rig, const rl_rig_region *region, int rank)
{
    return (struct remote){rig->endpoints[rank], region->parts[rank].address,
                           region->parts[rank].key};
}

/*
 * UCX 1.13 gets a fetching and, or and xor wrong wherever it can reach the word directly: in
 * memory that it has allocated, and through the `self` transport. So this lab uses neither.
 */
static inline rl_rig open_rig(void)
{
    const char *transports = getenv("UCX_TLS");
    char chosen[64];
    snprintf(chosen, sizeof chosen, "%s", transports != NULL ? transports : "sm");
    char *self = strstr(chosen, ",self");
    if (self != NULL)
        *self = '\0';
    setenv("UCX_TLS", chosen, true);
    return rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64 |
                       UCP_FEATURE_AM);
}

/* Shares the array `name`, which every rank has. */
static inline rl_rig_region share_words(const rl_rig *rig, const char *name)
{
    rl_rig_region region =
        rl_rig_map(rig, rl_array(name, RL_INT64), rl_count(name) * sizeof(uint64_t), true);
    rl_rig_share(rig, &region);
    return region;
}
