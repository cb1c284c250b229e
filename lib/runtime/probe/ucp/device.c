#include "probe/ucp/device.h"

#define MAY_BE_RIGHT "The program may well be right. docs/gpu.md lists what is covered."

static void refuse_scattered(const ucp_dt_iov_t *pieces, uint64_t bytes)
{
    for (uint64_t seen = 0; seen < bytes; seen += pieces++->length)
        if (rl_device_bytes(pieces->buffer, pieces->length, RL_DEVICE_OPEN, rl_ucp_self.site) !=
            pieces->buffer)
            REFUSE("unsupported", MAY_BE_RIGHT,
                   "the GPU simulator does not support its memory in a ucp_dt_iov_t");
}

void *rl_ucp_simulated_buffer(struct rl_ucp_op *op, const void *buffer, enum rl_device_use use)
{
    const ucp_datatype_t class = rl_ucp_class_of(op);
    if (class == UCP_DATATYPE_IOV)
        refuse_scattered(buffer, op->pending.op.bytes);
    if (class != UCP_DATATYPE_CONTIG)
        return (void *)buffer;
    op->param.op_attr_mask &= ~(uint32_t)UCP_OP_ATTR_FIELD_MEMORY_TYPE;
    return rl_device_bytes(buffer, op->pending.op.bytes, use, rl_ucp_self.site);
}

uint64_t rl_ucp_simulated_mapping(ucp_mem_map_params_t *params)
{
    if (rl_device_bytes == NULL)
        return 0;
    const bool names_type = params->field_mask & UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
    if ((params->field_mask & UCP_MEM_MAP_PARAM_FIELD_FLAGS) &&
        (params->flags & UCP_MEM_MAP_ALLOCATE)) {
        if (names_type && params->memory_type != UCS_MEMORY_TYPE_HOST &&
            params->memory_type != UCS_MEMORY_TYPE_UNKNOWN)
            REFUSE("unsupported", "Allocate with cudaMalloc, and map that.",
                   "the GPU simulator does not support having UCP allocate device memory");
        return 0;
    }
    if (!(params->field_mask & UCP_MEM_MAP_PARAM_FIELD_ADDRESS) ||
        !(params->field_mask & UCP_MEM_MAP_PARAM_FIELD_LENGTH))
        return 0;
    const uintptr_t known_as = (uintptr_t)params->address;
    params->field_mask &= ~(uint64_t)UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
    const bool as_host = names_type && params->memory_type == UCS_MEMORY_TYPE_HOST;
    params->address =
        rl_device_bytes(params->address, params->length,
                        as_host ? RL_DEVICE_OPEN_AS_HOST : RL_DEVICE_OPEN, rl_ucp_self.site);
    return (uintptr_t)params->address - known_as;
}
