/* A generated program's worker and endpoints, and its tagged and active messages. */
#ifndef RACES_UCP_MESSAGES_H
#define RACES_UCP_MESSAGES_H

#include "world.h"

#include <ucp/api/ucp.h>

#define OK(call) REQUIRE((call) == UCS_OK)

enum {
    BLOB = 2048, /* room for an address or a key */
    TAGS = 64
};

static ucp_context_h context;
static ucp_worker_h worker;
static ucp_ep_h to[RANKS];
static const ucp_request_param_t plain;
static word handled[TAGS];

static inline void wait_until_done(ucs_status_ptr_t request)
{
    REQUIRE(!UCS_PTR_IS_ERR(request));
    if (request == NULL)
        return;
    ucs_status_t status;
    while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS)
        progress();
    ucp_request_free(request);
    OK(status);
}

static inline void share(const void *own, size_t length, char all[][BLOB])
{
    char padded[BLOB] = {0};
    REQUIRE(length <= BLOB);
    memcpy(padded, own, length);
    MPI_Iallgather(padded, BLOB, MPI_BYTE, all, BLOB, MPI_BYTE, WORLD, &meeting);
    wait_for(&meeting);
}

static inline void tell(int peer, int tag)
{
    wait_until_done(ucp_tag_send_nbx(to[peer], &token, sizeof token, tag, &plain));
}

static inline void hear(int tag)
{
    wait_until_done(ucp_tag_recv_nbx(worker, &token, sizeof token, tag, UINT64_MAX, &plain));
}

static inline void tell_handler(int peer, int tag)
{
    wait_until_done(ucp_am_send_nbx(to[peer], 0, &tag, sizeof tag, NULL, 0, &plain));
}

static inline ucs_status_t handle(void *unused, const void *header, size_t header_length,
                                  void *data, size_t length, const ucp_am_recv_param_t *param)
{
    int tag;
    (void)unused, (void)data, (void)length, (void)param;
    REQUIRE(header_length == sizeof tag);
    memcpy(&tag, header, sizeof tag);
    handled[tag]++;
    return UCS_OK;
}

static inline void start_ucp(void)
{
    static char addresses[RANKS][BLOB];
    const ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_TAG | UCP_FEATURE_AM | UCP_FEATURE_RMA |
                                             UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64};
    const ucp_am_handler_param_t handler = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB, .cb = handle};
    OK(ucp_init(&params, NULL, &context));
    OK(ucp_worker_create(context, &(ucp_worker_params_t){0}, &worker));
    OK(ucp_worker_set_am_recv_handler(worker, &handler));
    ucp_address_t *own;
    size_t length;
    OK(ucp_worker_get_address(worker, &own, &length));
    share(own, length, addresses);
    ucp_worker_release_address(worker, own);
    for (int peer = 0; peer < RANKS; peer++) {
        const ucp_ep_params_t ep = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                    .address = (ucp_address_t *)addresses[peer]};
        OK(ucp_ep_create(worker, &ep, &to[peer]));
    }
}

static inline void stop_ucp(void)
{
    barrier();
    for (int peer = 0; peer < RANKS; peer++)
        wait_until_done(ucp_ep_close_nbx(to[peer], &plain));
    barrier();
    rl_boot_set_progress(NULL, NULL);
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
}

#endif
