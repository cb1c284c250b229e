/* Puts, gets and atomics. */
#include "probe/core/ordering.h"
#include "probe/ucp/fast_path.h"
#include "probe/ucp/transfers.h"

#include <inttypes.h>
#include <string.h>

struct access {
    struct rl_ucp_op *op;
    const struct rl_ucp_key *key; /* NULL if it is not to be judged */
    struct rl_range range;        /* as UCP is to know it */
    struct rl_remote_access record;
};

static inline void begin_access(struct access *access, struct rl_ucp_endpoint *endpoint,
                                enum rl_op_kind kind, uint64_t address, uint64_t bytes,
                                ucp_rkey_h handle, const ucp_request_param_t *param)
{
    enum rl_access needs = RL_MAY_READ | RL_MAY_WRITE; /* for an atomic */
    if (kind == RL_OP_GET)
        needs = RL_MAY_READ;
    else if (kind == RL_OP_PUT)
        needs = RL_MAY_WRITE;
    struct rl_ucp_key *key = endpoint->object.nested || bytes == 0
                                 ? NULL
                                 : rl_ucp_living(&rl_ucp_keys, handle, "remote key");
    struct rl_ucp_op *op = access->op = rl_ucp_begin_on(endpoint, kind, param);
    op->pending.op.bytes = bytes;
    op->pending.op.tag = rl_ucp_check_access(key, endpoint, address, bytes, needs);
    if (key != NULL && key->region != NULL)
        address += key->region->shift;
    access->key = key;
    access->range = (struct rl_range){address, address + bytes};
}

static bool is_recorded(const struct access *access)
{
    return access->op->worker->strict && access->key != NULL && access->op->endpoint->peer >= 0;
}

/* In strict mode, once its buffers are lent. */
static void prepare(struct access *access, uint32_t flags)
{
    struct rl_ucp_op *op = access->op;
    if (!is_recorded(access))
        return;
    const bool reads = !(flags & RL_ACCESS_WRITES) || (flags & RL_ACCESS_FETCHES);
    access->record = (struct rl_remote_access){
        .path = (uintptr_t)op->worker,
        .base = access->range.start - op->pending.op.tag,
        .after_writes = op->worker->fenced,
        .after_reads = op->worker->fenced,
        .content = flags == RL_ACCESS_WRITES ? op->checks.payload.held.fingerprint : 0,
        .target = op->endpoint->peer,
        .flags = flags | (reads ? RL_ACCESS_ALONE : 0),
        .element_bytes = flags & RL_ACCESS_ATOMIC ? (uint16_t)op->pending.op.bytes : 0};
    rl_prepare_remote_access(&access->record, &access->range, 1);
    op->checks.access = reads ? access->record.id : 0;
    op->endpoint->has_written |= (flags & RL_ACCESS_WRITES) != 0;
}

static inline ucs_status_ptr_t issued(struct access *access, ucs_status_ptr_t result)
{
    if (is_recorded(access))
        rl_note_remote_access(&access->record, rl_ucp_self.site, &access->range,
                              UCS_PTR_IS_ERR(result) ? 0 : 1);
    return rl_ucp_issued(access->op, result);
}

ucs_status_ptr_t rl_ucp_put(ucp_ep_h handle, const void *buffer, size_t count, uint64_t address,
                            ucp_rkey_h key, const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.put_nbx(handle, buffer, count, address, key, param);
    rl_ucp_require(endpoint->worker, UCP_FEATURE_RMA);
    LOCK(endpoint->worker);
    struct access access;
    begin_access(&access, endpoint, RL_OP_PUT, address, count, key, param);
    struct rl_ucp_op *op = access.op;
    buffer = rl_ucp_buffer(op, buffer, RL_DEVICE_READ);
    if (op->worker->strict) {
        rl_ucp_reads(op, buffer, count);
        prepare(&access, RL_ACCESS_WRITES);
    }
    return issued(&access,
                  rl_ucp.put_nbx(handle, buffer, count, access.range.start, key, &op->param));
}

FOR_THIS_THREAD struct {
    struct rl_ucp_vetted call;
    ucp_rkey_h key;
    const struct rl_open_region *region; /* which allows writes */
    uint32_t serial;
} latest_put;

__attribute__((flatten, noinline)) static ucs_status_ptr_t
put_the_long_way(ucp_ep_h handle, const void *buffer, size_t count, uint64_t address,
                 ucp_rkey_h key, const ucp_request_param_t *param, const void *caller)
{
    WRAP_FOR(caller, put_nbx, handle, buffer, count, address, key, param);
    ucs_status_ptr_t result = rl_ucp_put(handle, buffer, count, address, key, param);
    struct rl_ucp_endpoint *endpoint = rl_handle_find(&rl_ucp_endpoints, handle);
    const struct rl_ucp_key *known = rl_handle_find(&rl_ucp_keys, key);
    latest_put.call.caller = NULL;
    if (count > 0 && endpoint != NULL && endpoint->object.alive && known != NULL &&
        known->object.alive && known->region != NULL && known->region->shift == 0) {
        rl_ucp_vet(&latest_put.call, caller, handle, endpoint->worker, endpoint);
        latest_put.key = key;
        latest_put.region = known->region;
        latest_put.serial = known->serial;
    }
    return result;
}

__attribute__((flatten)) ucs_status_ptr_t ucp_put_nbx(ucp_ep_h handle, const void *buffer,
                                                      size_t count, uint64_t address,
                                                      ucp_rkey_h key,
                                                      const ucp_request_param_t *param)
{
    const struct rl_open_region *region = latest_put.region;
    struct rl_ucp_op *op;
    if (!rl_ucp_is_vetted(&latest_put.call, RL_CALLER(), handle) || key != latest_put.key ||
        region->serial != latest_put.serial || !rl_region_holds(region, address, count) ||
        (op = rl_ucp_begin_fast(&latest_put.call, param)) == NULL)
        return put_the_long_way(handle, buffer, count, address, key, param, RL_CALLER());
    struct rl_ucp_endpoint *endpoint = latest_put.call.endpoint;
    const uint64_t offset = address - region->address;
    ucs_status_ptr_t result = rl_ucp.put_nbx(handle, buffer, count, address, key, &op->param);
    return rl_ucp_end_fast(op, endpoint, param,
                           (struct rl_op){.kind = RL_OP_PUT, .tag = offset, .bytes = count},
                           result);
}

ucs_status_ptr_t rl_ucp_get(ucp_ep_h handle, void *buffer, size_t count, uint64_t address,
                            ucp_rkey_h key, const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.get_nbx(handle, buffer, count, address, key, param);
    rl_ucp_require(endpoint->worker, UCP_FEATURE_RMA);
    LOCK(endpoint->worker);
    struct access access;
    begin_access(&access, endpoint, RL_OP_GET, address, count, key, param);
    struct rl_ucp_op *op = access.op;
    buffer = rl_ucp_buffer(op, buffer, RL_DEVICE_WRITE);
    if (op->worker->strict) {
        buffer = rl_ucp_fills(op, buffer, count);
        prepare(&access, 0);
    }
    return issued(&access,
                  rl_ucp.get_nbx(handle, buffer, count, access.range.start, key, &op->param));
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
    const void *own = op->param.reply_buffer;
    op->param.reply_buffer = rl_ucp_fills(op, op->param.reply_buffer, 1);
    if (opcode == UCP_ATOMIC_OP_CSWAP && op->param.reply_buffer != own)
        memcpy(op->param.reply_buffer, own, op->pending.op.bytes);
}

/* UCP has no atomic read, so programs fetch with an operation that changes nothing. */
static bool only_reads(const struct rl_ucp_op *op, ucp_atomic_op_t opcode, const void *operand)
{
    const uint64_t zero = 0;
    return (opcode == UCP_ATOMIC_OP_ADD || opcode == UCP_ATOMIC_OP_OR ||
            opcode == UCP_ATOMIC_OP_XOR) &&
           op->worker->context->host_only && memcmp(operand, &zero, op->pending.op.bytes) == 0;
}

static void prepare_atomic(struct access *access, ucp_atomic_op_t opcode, const void *operand,
                           bool is_borrowed)
{
    struct rl_ucp_op *op = access->op;
    const bool fetches = op->pending.op.flags & RL_OP_FETCHES;
    if (is_borrowed && !(fetches && operand == op->param.reply_buffer))
        rl_ucp_also_reads(op, operand, op->pending.op.bytes, NULL);
    uint32_t flags = RL_ACCESS_WRITES;
    if (fetches) {
        flags = only_reads(op, opcode, operand) ? 0 : RL_ACCESS_WRITES | RL_ACCESS_FETCHES;
        redirect_reply(op, opcode);
    }
    prepare(access, RL_ACCESS_ATOMIC | flags);
}

ucs_status_ptr_t rl_ucp_atomic(ucp_ep_h handle, ucp_atomic_op_t opcode, const void *operand,
                               bool is_borrowed, uint64_t address, ucp_rkey_h key,
                               const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.atomic_op_nbx(handle, opcode, operand, 1, address, key, param);
    LOCK(endpoint->worker);
    struct access access;
    begin_access(&access, endpoint, RL_OP_ATOMIC, address,
                 word_size(endpoint, opcode, address, param), key, param);
    struct rl_ucp_op *op = access.op;
    if (op->fields & UCP_OP_ATTR_FIELD_REPLY_BUFFER)
        op->pending.op.flags |= RL_OP_FETCHES;
    if (op->worker->strict)
        prepare_atomic(&access, opcode, operand, is_borrowed);
    return issued(&access, rl_ucp.atomic_op_nbx(handle, opcode, operand, 1, access.range.start, key,
                                                &op->param));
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
