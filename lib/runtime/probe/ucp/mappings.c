/* The target's side of remote access: mapped memory, and the keys that it packs. */
#include "probe/ucp/device.h"

#include <ranklab/random.h>
#include <stdlib.h>
#include <string.h>

struct mapping {
    struct rl_ucp_object object;
    const struct rl_ucp_context *context;
    struct rl_open_region *region; /* may be NULL */
    unsigned count;                /* UCP may give one handle to several calls */
    struct exposure {
        struct rl_exposure *own;
        struct exposure *next;
    } * exposures; /* one for each of those */
};

struct packed_key {
    struct rl_ucp_object object;
    bool labelled; /* it is the probe's memory, not UCP's */
};

static struct rl_handles mappings, packed_keys;

static uint16_t access_of(const ucp_mem_map_params_t *params)
{
    if (!(params->field_mask & UCP_MEM_MAP_PARAM_FIELD_PROT))
        return RL_MAY_READ | RL_MAY_WRITE;
    return (params->prot & UCP_MEM_MAP_PROT_REMOTE_READ ? RL_MAY_READ : 0) |
           (params->prot & UCP_MEM_MAP_PROT_REMOTE_WRITE ? RL_MAY_WRITE : 0);
}

static void widen(struct rl_open_region *region, uint64_t address, uint64_t length)
{
    const uint64_t old_end = region->address + region->length, new_end = address + length;
    const uint64_t start = address < region->address ? address : region->address;
    region->length = (old_end > new_end ? old_end : new_end) - start;
    region->address = start;
    rl_update_region(region);
}

/* CUDA's host code has no hooks. What UCP allocates, others may reach through ucp_rkey_ptr. */
static void expose(struct mapping *mapping, const struct rl_open_region *region, bool is_allocated)
{
    const uint64_t start = region->address + region->shift;
    const struct rl_range range = {start, start + region->length};
    const bool is_watched = rl_device_bytes == NULL;
    struct exposure *exposure = rl_probe_memory(sizeof *exposure);
    exposure->own = is_allocated && is_watched
                        ? rl_expose_shared(range, rl_own_block->setup.rank, start)
                        : rl_expose(range, is_watched);
    exposure->next = mapping->exposures;
    mapping->exposures = exposure;
}

static void end_mapping(struct mapping *mapping)
{
    for (struct exposure *exposure; (exposure = mapping->exposures) != NULL; free(exposure)) {
        rl_end_exposure(exposure->own);
        mapping->exposures = exposure->next;
    }
    mapping->count = 0;
    rl_unlist_region(mapping->region);
    rl_ucp_died(&mapping->object);
}

/* UCP rounds up to whole pages, but promises only what was asked for. */
static void list(const struct rl_ucp_context *context, ucp_mem_h handle,
                 const ucp_mem_map_params_t *params, uint64_t shift)
{
    ucp_mem_attr_t given = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS, .address = params->address};
    const bool is_allocated = (params->field_mask & UCP_MEM_MAP_PARAM_FIELD_FLAGS) &&
                              (params->flags & UCP_MEM_MAP_ALLOCATE);
    if (is_allocated)
        rl_ucp.mem_query(handle, &given);
    const struct rl_open_region region = {.api = RL_API_UCP,
                                          .access = access_of(params),
                                          .address = (uintptr_t)given.address,
                                          .length = params->length,
                                          .shift = shift};
    struct mapping *mapping = rl_ucp_born(&mappings, handle, sizeof *mapping, false);
    mapping->context = context;
    if (rl_strict() && region.access != 0)
        expose(mapping, &region, is_allocated);
    if (mapping->count++ == 0) {
        mapping->region = rl_list_region(&region);
    } else if (mapping->region != NULL && region.length > 0) {
        mapping->region->access |= region.access;
        widen(mapping->region, region.address, region.length);
    }
}

/* Only after a refusal, because what is optional differs between versions. */
static void explain_refusal(const ucp_mem_map_params_t *params)
{
    if (!(params->field_mask & UCP_MEM_MAP_PARAM_FIELD_LENGTH))
        rl_ucp_refuse_mask("UCP_MEM_MAP_PARAM_FIELD_LENGTH");
    if (!(params->field_mask & (UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_FLAGS)))
        rl_ucp_refuse_mask("UCP_MEM_MAP_PARAM_FIELD_ADDRESS, to register, or "
                           "UCP_MEM_MAP_PARAM_FIELD_FLAGS, to allocate");
}

ucs_status_t ucp_mem_map(ucp_context_h handle, const ucp_mem_map_params_t *params, ucp_mem_h *made)
{
    WRAP(mem_map, handle, params, made);
    const struct rl_ucp_context *context = rl_ucp_living(&rl_ucp_contexts, handle, "context");
    ucp_mem_map_params_t real = *params;
    const uint64_t shift = rl_ucp_simulated_mapping(&real);
    const ucs_status_t status = rl_ucp.mem_map(handle, &real, made);
    if (context != NULL && !context->object.nested) {
        rl_ucp_note(false);
        if (status == UCS_OK)
            list(context, *made, params, shift);
        else
            explain_refusal(params);
    }
    return status;
}

/* NULL for a context that is not the program's own. */
static struct mapping *mapping_in(ucp_context_h handle, ucp_mem_h memory)
{
    const struct rl_ucp_context *context = rl_ucp_living(&rl_ucp_contexts, handle, "context");
    if (context == NULL || context->object.nested)
        return NULL;
    rl_ucp_note(false);
    return rl_ucp_living(&mappings, memory, "memory handle");
}

ucs_status_t ucp_mem_unmap(ucp_context_h handle, ucp_mem_h memory)
{
    WRAP(mem_unmap, handle, memory);
    struct mapping *mapping = mapping_in(handle, memory);
    if (mapping != NULL && --mapping->count == 0)
        end_mapping(mapping);
    return rl_ucp.mem_unmap(handle, memory);
}

/* A program may use all that it is told it has. In strict mode that is no more than it asked. */
ucs_status_t ucp_mem_query(ucp_mem_h memory, ucp_mem_attr_t *attributes)
{
    WRAP(mem_query, memory, attributes);
    const ucs_status_t status = rl_ucp.mem_query(memory, attributes);
    const struct mapping *mapping = rl_handle_find(&mappings, memory);
    if (status != UCS_OK || mapping == NULL || !mapping->object.alive || mapping->region == NULL)
        return status;
    ucp_mem_attr_t whole = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS | UCP_MEM_ATTR_FIELD_LENGTH};
    if (rl_strict() || mapping->region->shift != 0) {
        if (attributes->field_mask & UCP_MEM_ATTR_FIELD_ADDRESS)
            attributes->address = (void *)(uintptr_t)mapping->region->address;
        if (attributes->field_mask & UCP_MEM_ATTR_FIELD_LENGTH)
            attributes->length = mapping->region->length;
    } else if ((attributes->field_mask & UCP_MEM_ATTR_FIELD_LENGTH) &&
               rl_ucp.mem_query(memory, &whole) == UCS_OK) {
        widen(mapping->region, (uintptr_t)whole.address, whole.length);
    }
    return UCS_OK;
}

struct rl_ucp_key_label rl_ucp_label(uint32_t serial, int owner, const void *packed, size_t length)
{
    uint64_t sum = rl_mix(serial, (uint64_t)owner);
    for (size_t i = 0; i < length; i++)
        sum = rl_mix(sum, ((const unsigned char *)packed)[i]);
    return (struct rl_ucp_key_label){RL_UCP_KEY_MAGIC, serial, (uint16_t)owner, (uint16_t)length,
                                     (uint32_t)sum};
}

static void add_label(const struct mapping *mapping, void **packed, size_t *length)
{
    const struct rl_ucp_key_label label =
        rl_ucp_label(mapping->region != NULL ? mapping->region->serial : 0,
                     rl_own_block->setup.rank, *packed, *length);
    char *longer = rl_probe_memory(sizeof label + *length);
    memcpy(longer, &label, sizeof label);
    memcpy(longer + sizeof label, *packed, *length);
    rl_ucp.rkey_buffer_release(*packed);
    *packed = longer;
    *length += sizeof label;
}

static void note_packed(const struct mapping *mapping, void **packed, size_t *length)
{
    if (rl_strict())
        add_label(mapping, packed, length);
    struct packed_key *key = rl_ucp_born(&packed_keys, *packed, sizeof *key, false);
    key->labelled = rl_strict();
}

/* True if the buffer was the probe's own, and has been freed. */
static bool note_released(void *packed)
{
    struct packed_key *key = rl_handle_find(&packed_keys, packed);
    if (key == NULL || !key->object.alive)
        return false;
    rl_ucp_note(false);
    rl_ucp_died(&key->object);
    if (key->labelled)
        free(packed);
    return key->labelled;
}

ucs_status_t ucp_rkey_pack(ucp_context_h handle, ucp_mem_h memory, void **packed, size_t *length)
{
    WRAP(rkey_pack, handle, memory, packed, length);
    const struct mapping *mapping = mapping_in(handle, memory);
    const ucs_status_t status = rl_ucp.rkey_pack(handle, memory, packed, length);
    if (status == UCS_OK && mapping != NULL)
        note_packed(mapping, packed, length);
    return status;
}

void ucp_rkey_buffer_release(void *packed)
{
    WRAP(rkey_buffer_release, packed);
    if (!note_released(packed))
        rl_ucp.rkey_buffer_release(packed);
}

#if RL_UCP_PACKS_HANDLES
/* The newer way to pack a key. What it packs for export is no key, and is left alone. */
ucs_status_t ucp_memh_pack(ucp_mem_h memory, const ucp_memh_pack_params_t *params, void **packed,
                           size_t *length)
{
    WRAP(memh_pack, memory, params, packed, length);
    const struct mapping *mapping = rl_handle_find(&mappings, memory);
    const bool exports = (params->field_mask & UCP_MEMH_PACK_PARAM_FIELD_FLAGS) &&
                         (params->flags & UCP_MEMH_PACK_FLAG_EXPORT);
    const ucs_status_t status = rl_ucp.memh_pack(memory, params, packed, length);
    if (status == UCS_OK && !exports && mapping != NULL && mapping->object.alive) {
        rl_ucp_note(false);
        note_packed(mapping, packed, length);
    }
    return status;
}

void ucp_memh_buffer_release(void *packed, const ucp_memh_buffer_release_params_t *params)
{
    WRAP(memh_buffer_release, packed, params);
    if (!note_released(packed))
        rl_ucp.memh_buffer_release(packed, params);
}
#endif

void rl_ucp_check_mappings_left(const struct rl_ucp_context *context)
{
    RL_EACH_HANDLE (struct mapping, mapping, &mappings) {
        if (!mapping->object.alive || (context != NULL && mapping->context != context))
            continue;
        rl_ucp_leaked(mapping->object.made, "mapping", "ucp_mem_unmap");
        if (context != NULL)
            end_mapping(mapping);
    }
    RL_EACH_HANDLE (struct packed_key, key, &packed_keys)
        if (context == NULL && key->object.alive)
            rl_ucp_leaked(key->object.made, "packed key", "ucp_rkey_buffer_release");
}
