/* For every driver of this lab. Each rank writes to the next one's memory, and reads from it. */
#include "../lab.h"

#include <ranklab/stage_gpu.h>
#include <ranklab/stage_ucp.h>

ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result)
{
    return rl_rig_wait(worker, result);
}

/* Shares a region, and returns the way to the next rank's. */
static inline remote open_next(const rl_rig *rig, rl_rig_region *region)
{
    const int next = (rig->rank + 1) % rig->size;
    rl_await_kernels(); /* a copy to the device may return before it is over */
    rl_rig_share(rig, region);
    return {rig->endpoints[next], region->parts[next].address, region->parts[next].key};
}

static inline rl_rig_region map_array(const rl_rig *rig, float *array, int n)
{
    return rl_rig_map(rig, array, n * sizeof(float), true);
}

/* The barrier is where the judge wants the student's writes to have landed. */
static inline void close_regions(const rl_rig *rig, rl_rig_region *inbox, rl_rig_region *shelf)
{
    rl_boot_barrier();
    rl_rig_unmap(rig, inbox, NULL, 0);
    rl_rig_unmap(rig, shelf, NULL, 0);
}

/* UCX looks for a CUDA context when it starts, so one is made first. */
static inline int drive(void (*run)(const rl_rig *rig))
{
    rl_require_cuda(cudaFree(NULL), "starting");
    rl_rig rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA);
    while (rl_next_case())
        run(&rig);
    rl_rig_close(&rig);
    return 0;
}
