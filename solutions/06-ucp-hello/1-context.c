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
    //> begin
    ucp_config_t *config;
    ucs_status_t status = ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    status = ucp_config_modify(config, "TLS", transports);

    const ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_TAG | UCP_FEATURE_RMA};
    if (status == UCS_OK)
        status = ucp_init(&params, config, context);
    ucp_config_release(config); /* the context has copied what it needs */
    return status;
    //| /* Your code goes here. */
    //| return UCS_ERR_NOT_IMPLEMENTED;
    //> end
}
