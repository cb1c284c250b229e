/* A worker, an endpoint to each rank and regions, made with MPI beside UCP. */
#ifndef UCP_WORLD_H
#define UCP_WORLD_H

#include "scenario.h"

#include <ucp/api/ucp.h>

enum {
    MAX_RANKS = 8,
    BLOB = 2048,
    EVERYTHING = UCP_FEATURE_TAG | UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64 |
                 UCP_FEATURE_STREAM | UCP_FEATURE_AM
};

#define ALL_BITS UINT64_MAX
#define OK(call) EXPECT((call) == UCS_OK)

static ucp_context_h context;
static ucp_worker_h worker;
static ucp_ep_h to[MAX_RANKS];
static const ucp_request_param_t plain;

static inline ucs_status_t finish(ucs_status_ptr_t request)
{
    if (!UCS_PTR_IS_PTR(request))
        return UCS_PTR_STATUS(request);
    ucs_status_t status;
    while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS)
        ucp_worker_progress(worker);
    ucp_request_free(request);
    return status;
}

static inline void progress_until(MPI_Request *request)
{
    for (int done = 0; !done; MPI_Test(request, &done, IGNORE))
        ucp_worker_progress(worker);
}

#define BARRIER()                      \
    do {                               \
        MPI_Request barrier;           \
        MPI_Ibarrier(WORLD, &barrier); \
        progress_until(&barrier);      \
    } while (0)

static inline void share(const void *own, size_t length, char all[][BLOB])
{
    char padded[BLOB] = {0};
    MPI_Request request;
    EXPECT(length <= BLOB);
    memcpy(padded, own, length);
    MPI_Iallgather(padded, BLOB, MPI_BYTE, all, BLOB, MPI_BYTE, WORLD, &request);
    progress_until(&request);
}

static inline void make_worker(uint64_t features)
{
    const ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = features};
    OK(ucp_init(&params, NULL, &context));
    OK(ucp_worker_create(context, &(ucp_worker_params_t){0}, &worker));
}

static inline void connect_to(int first, int last)
{
    static char addresses[MAX_RANKS][BLOB];
    ucp_address_t *own;
    size_t length;
    OK(ucp_worker_get_address(worker, &own, &length));
    share(own, length, addresses);
    ucp_worker_release_address(worker, own);
    for (int peer = first; peer <= last; peer++)
        OK(ucp_ep_create(worker,
                         &(ucp_ep_params_t){.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                            .address = (ucp_address_t *)addresses[peer]},
                         &to[peer]));
}

static inline void begin(uint64_t features)
{
    make_worker(features);
    connect_to(0, size - 1);
}

static inline void end(void)
{
    BARRIER();
    for (int peer = 0; peer < size; peer++)
        if (to[peer] != NULL)
            finish(ucp_ep_close_nbx(to[peer], &plain));
    BARRIER();
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
}

struct region {
    ucp_mem_h memory;
    volatile uint64_t *own;
    uint64_t at[MAX_RANKS];
    ucp_rkey_h key[MAX_RANKS];
};

static inline struct region open_region(size_t bytes, unsigned prot)
{
    static char all[MAX_RANKS][BLOB];
    struct region region = {0};
    const ucp_mem_map_params_t params = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS |
                                                       (prot ? UCP_MEM_MAP_PARAM_FIELD_PROT : 0),
                                         .length = bytes,
                                         .flags = UCP_MEM_MAP_ALLOCATE,
                                         .prot = prot};
    OK(ucp_mem_map(context, &params, &region.memory)); // <map>
    ucp_mem_attr_t given = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    OK(ucp_mem_query(region.memory, &given));
    region.own = memset(given.address, 0, bytes);
    share(&given.address, sizeof given.address, all);
    for (int peer = 0; peer < size; peer++)
        memcpy(&region.at[peer], all[peer], sizeof(uint64_t));
    void *packed;
    size_t length;
    OK(ucp_rkey_pack(context, region.memory, &packed, &length));
    share(packed, length, all);
    ucp_rkey_buffer_release(packed);
    for (int peer = 0; peer < size; peer++)
        OK(ucp_ep_rkey_unpack(to[peer], all[peer], &region.key[peer])); // <unpack>
    return region;
}

static inline void close_region(struct region *region)
{
    BARRIER();
    for (int peer = 0; peer < size; peer++)
        ucp_rkey_destroy(region->key[peer]);
    OK(ucp_mem_unmap(context, region->memory));
}

static inline ucp_request_param_t atomic_on(size_t bytes, void *reply)
{
    return (ucp_request_param_t){.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE |
                                                 (reply ? UCP_OP_ATTR_FIELD_REPLY_BUFFER : 0),
                                 .datatype = ucp_dt_make_contig(bytes),
                                 .reply_buffer = reply};
}

/* For the id 1. */
static inline void set_handler(ucp_am_recv_callback_t function, void *argument, uint32_t flags)
{
    OK(ucp_worker_set_am_recv_handler(
        worker, &(ucp_am_handler_param_t){
                    .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                                  UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG,
                    .id = 1,
                    .flags = flags,
                    .cb = function,
                    .arg = argument}));
}

#define PUT(region, peer, offset, data)                                                  \
    OK(finish(ucp_put_nbx(to[peer], &(data), sizeof(data), (region).at[peer] + (offset), \
                          (region).key[peer], &plain)))
#define GET(region, peer, offset, data)                                                  \
    OK(finish(ucp_get_nbx(to[peer], &(data), sizeof(data), (region).at[peer] + (offset), \
                          (region).key[peer], &plain)))
#define FLUSH(peer) OK(finish(ucp_ep_flush_nbx(to[peer], &plain)))
#define SEND(peer, tag, data) \
    OK(finish(ucp_tag_send_nbx(to[peer], &(data), sizeof(data), tag, &plain)))
#define RECEIVE(tag, data) \
    OK(finish(ucp_tag_recv_nbx(worker, &(data), sizeof(data), tag, ALL_BITS, &plain)))

#endif
