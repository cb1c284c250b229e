/*
 * Stage 6.4: progress. `result` is whatever some call ending in _nbx has returned. Wait until that
 * operation is over, and return its status: UCS_OK or an error. Leave nothing unfreed.
 *
 * UCP has no call that does this, so every UCP program has a function like it.
 */
#include "lab.h"

ucs_status_t wait_for(ucp_worker_h worker, ucs_status_ptr_t result)
{
    //> begin
    if (!UCS_PTR_IS_PTR(result))
        return UCS_PTR_STATUS(result); /* UCS_OK for NULL, or else the error */

    ucs_status_t status;
    while ((status = ucp_request_check_status(result)) == UCS_INPROGRESS)
        ucp_worker_progress(worker);
    ucp_request_free(result);
    return status;
    //| /* Your code goes here. */
    //| return UCS_OK;
    //> end
}
