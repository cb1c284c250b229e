/* Lists and generic datatypes are packed here, so that all else deals with bytes in a row. */
#include "machine/ucp/operations.h"

#include <stdlib.h>

struct generic {
    uint64_t mark;
    ucp_generic_dt_ops_t functions;
    void *context;
};

static ucp_datatype_t class_of(ucp_datatype_t datatype)
{
    return datatype & UCP_DATATYPE_CLASS_MASK;
}

static struct generic *generic_of(ucp_datatype_t datatype)
{
    if (class_of(datatype) != UCP_DATATYPE_GENERIC)
        return NULL;
    return if_own((void *)(uintptr_t)(datatype - UCP_DATATYPE_GENERIC));
}

ucs_status_t ucp_dt_create_generic(const ucp_generic_dt_ops_t *functions, void *context,
                                   ucp_datatype_t *made)
{
    if (!rl_is_modelled())
        return REAL(dt_create_generic)(functions, context, made);
    struct generic *generic = rl_probe_memory(sizeof *generic);
    *generic = (struct generic){OWN_MARK, *functions, context};
    *made = (uintptr_t)generic | UCP_DATATYPE_GENERIC;
    return UCS_OK;
}

void ucp_dt_destroy(ucp_datatype_t datatype)
{
    struct generic *generic = generic_of(datatype);
    if (generic == NULL)
        return REAL(dt_destroy)(datatype);
    free(generic);
}

static void measure_generic(struct buffer *buffer, bool is_read)
{
    const struct generic *generic = generic_of(buffer->datatype);
    if (generic == NULL)
        REFUSE_ON_MODEL("this datatype");
    RL_IN_PROGRAM();
    buffer->state =
        is_read ? generic->functions.start_pack(generic->context, buffer->address, buffer->count)
                : generic->functions.start_unpack(generic->context, buffer->address, buffer->count);
    buffer->size = generic->functions.packed_size(buffer->state);
}

static struct buffer open_buffer(const ucp_request_param_t *param, void *address, size_t count,
                                 bool is_read)
{
    struct buffer buffer = {.address = address, .count = count, .datatype = ucp_dt_make_contig(1)};
    if (param->op_attr_mask & UCP_OP_ATTR_FIELD_DATATYPE)
        buffer.datatype = param->datatype;
    if (class_of(buffer.datatype) == UCP_DATATYPE_CONTIG) {
        buffer.bytes = address;
        buffer.size = count * (buffer.datatype >> UCP_DATATYPE_SHIFT);
        return buffer;
    }
    if (class_of(buffer.datatype) == UCP_DATATYPE_IOV)
        for (size_t i = 0; i < count; i++)
            buffer.size += ((const ucp_dt_iov_t *)address)[i].length;
    else
        measure_generic(&buffer, is_read);
    buffer.bytes = rl_probe_memory(buffer.size);
    return buffer;
}

static void copy_list(const struct buffer *buffer, size_t bytes, bool gathers)
{
    const ucp_dt_iov_t *piece = buffer->address;
    for (size_t done = 0, part; done < bytes; done += part, piece++) {
        part = piece->length < bytes - done ? piece->length : bytes - done;
        if (part > 0 && gathers)
            memcpy(buffer->bytes + done, piece->buffer, part);
        else if (part > 0)
            memcpy(piece->buffer, buffer->bytes + done, part);
    }
}

struct buffer buffer_to_read(const ucp_request_param_t *param, const void *address, size_t count)
{
    const struct buffer buffer = open_buffer(param, (void *)address, count, true);
    const struct generic *generic = generic_of(buffer.datatype);
    if (class_of(buffer.datatype) == UCP_DATATYPE_IOV)
        copy_list(&buffer, buffer.size, true);
    for (size_t done = 0; generic != NULL && done < buffer.size;) {
        RL_IN_PROGRAM();
        done +=
            generic->functions.pack(buffer.state, done, buffer.bytes + done, buffer.size - done);
    }
    return buffer;
}

struct buffer buffer_to_fill(const ucp_request_param_t *param, void *address, size_t count)
{
    return open_buffer(param, address, count, false);
}

void release_buffer(struct buffer *buffer, size_t filled)
{
    const struct generic *generic = generic_of(buffer->datatype);
    if (class_of(buffer->datatype) == UCP_DATATYPE_IOV)
        copy_list(buffer, filled, false);
    if (generic != NULL) {
        RL_IN_PROGRAM();
        if (filled > 0)
            generic->functions.unpack(buffer->state, 0, buffer->bytes, filled);
        generic->functions.finish(buffer->state);
    }
    if (buffer->bytes != buffer->address)
        free(buffer->bytes);
    *buffer = (struct buffer){0};
}
