/*
 * Stage 6.1: a context. Make one that can send tagged messages and reach into remote memory
 * (RMA), and that uses only the given transports, whatever the environment says.
 *
 * `transports` is a list such as "tcp,self". Return UCS_OK, or the status of the call that failed.
 * Either way, release the configuration.
 */
#include "lab.h"

ucs_status_t make_context(const char *transports, ucp_context_h *context)
{
    /* Your code goes here. */
    return UCS_ERR_NOT_IMPLEMENTED;
}
