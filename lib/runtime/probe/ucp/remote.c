/* Puts, gets and atomics. */
#include "probe/ucp/device.h"
#include "probe/ucp/held.h"
#include "probe/ucp/transfers.h"

#include <inttypes.h>
#include <string.h>

static struct rl_ucp_key *key_of(const struct rl_ucp_endpoint *endpoint, ucp_rkey_h handle,
                                 size_t count)
{
    return endpoint->object.nested || count == 0
               ? NULL
               : rl_ucp_living(&rl_ucp_keys, handle, "remote key");
}

static struct rl_ucp_op *begin_access(struct rl_ucp_endpoint *endpoint, enum rl_op_kind kind,
                                      struct rl_ucp_access *access,
                                      const ucp_request_param_t *param)
{
    enum rl_access needs = RL_MAY_READ | RL_MAY_WRITE; /* for an atomic */
    if (kind == RL_OP_GET)
        needs = RL_MAY_READ;
    else if (kind == RL_OP_PUT)
        needs = RL_MAY_WRITE;
    struct rl_ucp_op *op = rl_ucp_begin_on(endpoint, kind, param);
    op->pending.op.bytes = access->bytes;
    op->pending.op.tag =
        rl_ucp_check_access(access->key, endpoint, access->address, access->bytes, needs);
    if (access->key != NULL && access->key->region != NULL)
        access->address += access->key->region->shift;
    return op;
}

/* Notes a write, and in strict mode may keep it back from UCP. True if it has done that. */
static bool withhold(struct rl_ucp_op *op, const struct rl_ucp_access *write, const void *data)
{
    return write->key != NULL && rl_wrote(&op->endpoint->writes, rl_ucp_self.site, write->bytes) &&
           op->deferred && rl_ucp_watches_buffers(op) && rl_ucp_hold(op->endpoint, write, data);
}

ucs_status_ptr_t rl_ucp_put(ucp_ep_h handle, const void *buffer, size_t count, uint64_t address,
                            ucp_rkey_h key, const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.put_nbx(handle, buffer, count, address, key, param);
    rl_ucp_require(endpoint->worker, UCP_FEATURE_RMA);
    LOCK(endpoint->worker);
    struct rl_ucp_access write = {
        .key = key_of(endpoint, key, count), .address = address, .bytes = count};
    struct rl_ucp_op *op = begin_access(endpoint, RL_OP_PUT, &write, param);
    buffer = rl_ucp_buffer(op, buffer, RL_DEVICE_READ);
    if (op->deferred)
        rl_ucp_reads(op, buffer);
    return rl_ucp_issued(
        op, withhold(op, &write, buffer)
                ? NULL
                : rl_ucp.put_nbx(handle, buffer, count, write.address, key, &op->param));
}

__attribute__((flatten)) ucs_status_ptr_t ucp_put_nbx(ucp_ep_h handle, const void *buffer,
                                                      size_t count, uint64_t address,
                                                      ucp_rkey_h key,
                                                      const ucp_request_param_t *param)
{
    WRAP(put_nbx, handle, buffer, count, address, key, param);
    return rl_ucp_put(handle, buffer, count, address, key, param);
}

ucs_status_ptr_t rl_ucp_get(ucp_ep_h handle, void *buffer, size_t count, uint64_t address,
                            ucp_rkey_h key, const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.get_nbx(handle, buffer, count, address, key, param);
    rl_ucp_require(endpoint->worker, UCP_FEATURE_RMA);
    LOCK(endpoint->worker);
    struct rl_ucp_access read = {
        .key = key_of(endpoint, key, count), .address = address, .bytes = count};
    struct rl_ucp_op *op = begin_access(endpoint, RL_OP_GET, &read, param);
    buffer = rl_ucp_buffer(op, buffer, RL_DEVICE_WRITE);
    if (op->deferred) {
        rl_ucp_warn_of_overtaking(endpoint, &read);
        buffer = rl_ucp_fills(op, buffer);
    }
    return rl_ucp_issued(op, rl_ucp.get_nbx(handle, buffer, count, read.address, key, &op->param));
}

__attribute__((flatten)) ucs_status_ptr_t ucp_get_nbx(ucp_ep_h handle, void *buffer, size_t count,
                                                      uint64_t address, ucp_rkey_h key,
                                                      const ucp_request_param_t *param)
{
    WRAP(get_nbx, handle, buffer, count, address, key, param);
    return rl_ucp_get(handle, buffer, count, address, key, param);
}

static uint64_t word_size(const struct rl_ucp_endpoint *endpoint, ucp_atomic_op_t opcode,
                          uint64_t address, const ucp_request_param_t *param)
{
    const uint64_t bytes = param != NULL ? rl_ucp_payload(param, NULL, 1, false) : 0;
    if (endpoint->object.nested || param == NULL)
        return bytes;
    if (bytes != sizeof(uint32_t) && bytes != sizeof(uint64_t))
        REFUSE(
            "invalid-argument",
            "Set `datatype` to ucp_dt_make_contig(8), or (4), and put UCP_OP_ATTR_FIELD_DATATYPE "
            "in `op_attr_mask`.",
            "an atomic needs a datatype of 4 or 8 bytes");
    if ((opcode == UCP_ATOMIC_OP_SWAP || opcode == UCP_ATOMIC_OP_CSWAP) &&
        !(param->op_attr_mask & UCP_OP_ATTR_FIELD_REPLY_BUFFER))
        REFUSE("invalid-argument",
               "Set `reply_buffer`, and put UCP_OP_ATTR_FIELD_REPLY_BUFFER in `op_attr_mask`.",
               "a swap always fetches the old value, and this one has nowhere to put it");
    rl_ucp_require(endpoint->worker,
                   bytes == sizeof(uint64_t) ? UCP_FEATURE_AMO64 : UCP_FEATURE_AMO32);
    if (address % bytes != 0)
        REFUSE("bad-remote-access", "Hardware updates only an aligned word in one step.",
               "the address of an atomic on %" PRIu64 " bytes is not a multiple of %" PRIu64, bytes,
               bytes);
    return bytes;
}

/* A compare-and-swap also reads its reply buffer, for the value to store. */
static void redirect_reply(struct rl_ucp_op *op, ucp_atomic_op_t opcode)
{
    uint64_t stored = 0;
    if (opcode == UCP_ATOMIC_OP_CSWAP)
        memcpy(&stored, op->param.reply_buffer, op->pending.op.bytes);
    op->param.reply_buffer = rl_ucp_fills(op, op->param.reply_buffer);
    memcpy(op->param.reply_buffer, &stored, op->pending.op.bytes);
}

ucs_status_ptr_t rl_ucp_atomic(ucp_ep_h handle, ucp_atomic_op_t opcode, const void *operand,
                               bool is_borrowed, uint64_t address, ucp_rkey_h key,
                               const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.atomic_op_nbx(handle, opcode, operand, 1, address, key, param);
    LOCK(endpoint->worker);
    struct rl_ucp_access write = {key_of(endpoint, key, 1), address,
                                  word_size(endpoint, opcode, address, param), true, opcode};
    struct rl_ucp_op *op = begin_access(endpoint, RL_OP_ATOMIC, &write, param);
    const bool fetches = op->fields & UCP_OP_ATTR_FIELD_REPLY_BUFFER;
    op->pending.op.flags |= fetches ? RL_OP_FETCHES : 0;
    if (is_borrowed && op->deferred && !(fetches && operand == param->reply_buffer))
        rl_ucp_reads(op, operand);
    if (!fetches && withhold(op, &write, operand))
        return rl_ucp_issued(op, NULL);
    if (fetches && op->deferred && rl_ucp_watches_buffers(op)) {
        rl_ucp_release_overlapping(endpoint, &write);
        operand = memcpy(&op->operand, operand, write.bytes);
        redirect_reply(op, opcode);
    }
    return rl_ucp_issued(
        op, rl_ucp.atomic_op_nbx(handle, opcode, operand, 1, write.address, key, &op->param));
}

ucs_status_ptr_t ucp_atomic_op_nbx(ucp_ep_h handle, ucp_atomic_op_t opcode, const void *operand,
                                   size_t count, uint64_t address, ucp_rkey_h key,
                                   const ucp_request_param_t *param)
{
    WRAP(atomic_op_nbx, handle, opcode, operand, count, address, key, param);
    if (count != 1)
        REFUSE("invalid-argument", "The count is of words, and the datatype gives a word's size.",
               "an atomic's count must be 1, not %zu", count);
    return rl_ucp_atomic(handle, opcode, operand, true, address, key, param);
}
