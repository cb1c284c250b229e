/* For the drivers of the stages after 6.4. */
#include "../lab.h"

#include <ranklab/stage_ucp.h>

ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result)
{
    return rl_rig_wait(worker, result);
}
