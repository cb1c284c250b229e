/*
 * Stage 7.1: mapped memory. Other ranks can reach only memory that its owner has mapped. There
 * are two ways to get some, and each gives a handle. The caller does the unmapping.
 */
#include "lab.h"

/* Maps an array that already exists. */
ucp_mem_h register_ints(ucp_context_h context, int *array, int count)
{
    ucp_mem_h memory = NULL;
    //> begin
    const ucp_mem_map_params_t params = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                                       UCP_MEM_MAP_PARAM_FIELD_LENGTH,
                                         .address = array,
                                         .length = count * sizeof(int)};
    ucp_mem_map(context, &params, &memory);
    //| /* Your code goes here. */
    //> end
    return memory;
}

/* Has UCP allocate `count` ints. Returns where they are, and leaves the handle in *memory. */
int *allocate_ints(ucp_context_h context, int count, ucp_mem_h *memory)
{
    //> begin
    const ucp_mem_map_params_t params = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                         .length = count * sizeof(int),
                                         .flags = UCP_MEM_MAP_ALLOCATE};
    ucp_mem_map(context, &params, memory);

    ucp_mem_attr_t attributes = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    ucp_mem_query(*memory, &attributes);
    return attributes.address;
    //| /* Your code goes here. */
    //| return NULL;
    //> end
}
