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
