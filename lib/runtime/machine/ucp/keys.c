/* Mapped memory and its keys. A real key is unpacked only when it is used, as most never are. */
#include "machine/ucp/keys.h"

#include "machine/work/work.h"

#include <stdlib.h>

enum {
    PACKED_UNIT = 128 /* so that a packed key is as long on one host as on another */
};

/* The start of a packed key. The real one follows. */
struct region {
    uint64_t mark;
    uint64_t address;
    uint64_t length;
    uint64_t real_bytes;
};

struct key {
    struct region region;
    struct endpoint *endpoint;
    unsigned holders;
    ucp_rkey_h real;
    void *opened; /* the region as this process sees it, once ucp_rkey_ptr has shown it */
    char packed[];
};

static struct region region_of(ucp_mem_h memory)
{
    ucp_mem_attr_t given = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS | UCP_MEM_ATTR_FIELD_LENGTH};
    REAL(mem_query)(memory, &given);
    return (struct region){OWN_MARK, (uintptr_t)given.address, given.length, 0};
}

ucs_status_t ucp_mem_map(ucp_context_h context, const ucp_mem_map_params_t *params, ucp_mem_h *made)
{
    if (own_context(context) == NULL)
        return REAL(mem_map)(context, params, made);
    RL_IN_LIBRARY();
    const ucs_status_t status = REAL(mem_map)(context, params, made);
    if (status != UCS_OK)
        return status;
    const struct region region = region_of(*made);
    if (region.length > 0)
        rl_open_memory((void *)(uintptr_t)region.address, region.length);
    return UCS_OK;
}

/* The turn lets those accesses land first that have come by now. */
ucs_status_t ucp_mem_unmap(ucp_context_h context, ucp_mem_h memory)
{
    if (own_context(context) == NULL)
        return REAL(mem_unmap)(context, memory);
    RL_IN_LIBRARY();
    rl_take_turn();
    const struct region region = region_of(memory);
    if (region.length > 0)
        rl_close_memory((void *)(uintptr_t)region.address);
    return REAL(mem_unmap)(context, memory);
}

static void *wrap(ucp_mem_h memory, const void *real, size_t *length)
{
    struct region region = region_of(memory);
    region.real_bytes = *length;
    *length = (sizeof region + *length + PACKED_UNIT - 1) / PACKED_UNIT * PACKED_UNIT;
    struct region *packed = rl_probe_memory(*length);
    *packed = region;
    memcpy(packed + 1, real, region.real_bytes);
    return packed;
}

ucs_status_t ucp_rkey_pack(ucp_context_h context, ucp_mem_h memory, void **packed, size_t *length)
{
    if (own_context(context) == NULL)
        return REAL(rkey_pack)(context, memory, packed, length);
    RL_IN_LIBRARY();
    void *real;
    const ucs_status_t status = REAL(rkey_pack)(context, memory, &real, length);
    if (status != UCS_OK)
        return status;
    *packed = wrap(memory, real, length);
    REAL(rkey_buffer_release)(real);
    return UCS_OK;
}

void ucp_rkey_buffer_release(void *packed)
{
    if (if_own(packed) == NULL)
        return REAL(rkey_buffer_release)(packed);
    free(packed);
}

#if UCP_API_VERSION >= UCP_VERSION(1, 14)
ucs_status_t ucp_memh_pack(ucp_mem_h memory, const ucp_memh_pack_params_t *params, void **packed,
                           size_t *length)
{
    const bool exports = (params->field_mask & UCP_MEMH_PACK_PARAM_FIELD_FLAGS) &&
                         (params->flags & UCP_MEMH_PACK_FLAG_EXPORT);
    if (!rl_is_modelled() || exports)
        return REAL(memh_pack)(memory, params, packed, length);
    RL_IN_LIBRARY();
    void *real;
    const ucs_status_t status = REAL(memh_pack)(memory, params, &real, length);
    if (status != UCS_OK)
        return status;
    *packed = wrap(memory, real, length);
    REAL(memh_buffer_release)(real, &(ucp_memh_buffer_release_params_t){0});
    return UCS_OK;
}

void ucp_memh_buffer_release(void *packed, const ucp_memh_buffer_release_params_t *params)
{
    if (if_own(packed) == NULL)
        return REAL(memh_buffer_release)(packed, params);
    free(packed);
}
#endif

#if UCP_API_VERSION >= UCP_VERSION(1, 16)
ucs_status_t ucp_rkey_compare(ucp_worker_h worker, ucp_rkey_h first, ucp_rkey_h second,
                              const ucp_rkey_compare_params_t *params, int *result)
{
    if (own_worker(worker) != NULL)
        REFUSE_ON_MODEL("ucp_rkey_compare");
    return REAL(rkey_compare)(worker, first, second, params, result);
}
#endif

ucs_status_t ucp_ep_rkey_unpack(ucp_ep_h handle, const void *packed, ucp_rkey_h *made)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(ep_rkey_unpack)(handle, packed, made);
    RL_IN_LIBRARY();
    if (if_own(packed) == NULL)
        return UCS_ERR_INVALID_PARAM;
    struct region region;
    memcpy(&region, packed, sizeof region);
    struct key *key = rl_probe_memory(sizeof *key + region.real_bytes);
    *key = (struct key){.region = region, .endpoint = endpoint, .holders = 1};
    memcpy(key->packed, (const char *)packed + sizeof region, region.real_bytes);
    *made = (ucp_rkey_h)key;
    return UCS_OK;
}

ucp_rkey_h real_key(struct key *key)
{
    ucp_ep_h endpoint = real_endpoint(key->endpoint->worker, key->endpoint->link);
    if (endpoint == NULL)
        return NULL;
    if (key->real == NULL && REAL(ep_rkey_unpack)(endpoint, key->packed, &key->real) != UCS_OK)
        key->real = NULL;
    return key->real;
}

struct key *hold_key(ucp_rkey_h handle)
{
    struct key *key = if_own(handle);
    if (key != NULL)
        key->holders++;
    return key;
}

void drop_key(struct key *key)
{
    if (--key->holders > 0)
        return;
    if (key->opened != NULL)
        rl_close_memory(key->opened);
    if (key->real != NULL)
        REAL(rkey_destroy)(key->real);
    free(key);
}

void ucp_rkey_destroy(ucp_rkey_h handle)
{
    struct key *key = if_own(handle);
    if (key == NULL)
        return REAL(rkey_destroy)(handle);
    RL_IN_LIBRARY();
    drop_key(key);
}

static bool shares_node(int process)
{
    const struct rl_sim_plan *plan = rl_own_plan;
    return process == rl_own_rank || (process < plan->ranks && rl_own_rank < plan->ranks &&
                                      rl_node_of(plan, process) == rl_node_of(plan, rl_own_rank));
}

ucs_status_t ucp_rkey_ptr(ucp_rkey_h handle, uint64_t address, void **pointer)
{
    struct key *key = if_own(handle);
    if (key == NULL)
        return REAL(rkey_ptr)(handle, address, pointer);
    RL_IN_LIBRARY();
    if (!shares_node(process_of(key->endpoint->link->peer)) || real_key(key) == NULL)
        return UCS_ERR_INVALID_ADDR;
    const ucs_status_t status = REAL(rkey_ptr)(key->real, address, pointer);
    if (status == UCS_OK && key->opened == NULL && (uintptr_t)*pointer != address) {
        key->opened = (char *)*pointer - (address - key->region.address);
        rl_open_memory(key->opened, key->region.length);
    }
    return status;
}
