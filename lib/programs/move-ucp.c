#include "payload.h"

#include <ranklab/boot.h>
#include <sched.h>
#include <string.h>
#include <ucp/api/ucp.h>

enum {
    ADDRESS_BYTES = 8192,
    TAG = 1
};

static void progress(void *worker)
{
    if (ucp_worker_progress(worker) == 0)
        sched_yield();
}

static ucs_status_t finish(ucp_worker_h worker, ucs_status_ptr_t request)
{
    if (!UCS_PTR_IS_PTR(request))
        return UCS_PTR_STATUS(request);
    ucs_status_t status;
    while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS)
        progress(worker);
    ucp_request_free(request);
    return status;
}

static ucp_ep_h connect_to_peer(ucp_worker_h worker)
{
    static char own[ADDRESS_BYTES], all[2][ADDRESS_BYTES];
    ucp_address_t *address;
    size_t length;
    REQUIRE(ucp_worker_get_address(worker, &address, &length) == UCS_OK && length <= sizeof own);
    memcpy(own, address, length);
    ucp_worker_release_address(worker, address);
    REQUIRE(rl_boot_exchange(own, sizeof own, all) == RL_OK);
    const ucp_ep_params_t params = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = (const ucp_address_t *)all[1 - rl_boot_rank()]};
    ucp_ep_h endpoint;
    REQUIRE(ucp_ep_create(worker, &params, &endpoint) == UCS_OK);
    return endpoint;
}

int main(void)
{
    ucp_context_h context;
    ucp_worker_h worker;
    const ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_TAG};
    const ucp_request_param_t plain = {0};
    REQUIRE(rl_boot_start() == RL_OK);
    REQUIRE(ucp_init(&params, NULL, &context) == UCS_OK);
    REQUIRE(ucp_worker_create(context, &(ucp_worker_params_t){0}, &worker) == UCS_OK);
    rl_boot_set_progress(progress, worker);
    ucp_ep_h endpoint = connect_to_peer(worker);
    if (rl_boot_rank() == 0) {
        fill_payload();
        REQUIRE(finish(worker, ucp_tag_send_nbx(endpoint, payload, PAYLOAD_BYTES, TAG, &plain)) ==
                UCS_OK);
    } else {
        REQUIRE(finish(worker, ucp_tag_recv_nbx(worker, payload, PAYLOAD_BYTES, TAG, UINT64_MAX,
                                                &plain)) == UCS_OK);
        char route[64];
        snprintf(route, sizeof route, "with UCX %s", ucp_get_version_string());
        verify_payload(route);
    }
    finish(worker, ucp_ep_close_nbx(endpoint, &plain));
    rl_boot_barrier();
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
    rl_boot_stop();
    return 0;
}
