/* Puts, gets and atomics. Each is really made, from start to end, at the moment that it arrives. */
#include "machine/ucp/keys.h"
#include "machine/ucp/operations.h"

#include <stdlib.h>

static const ucp_request_param_t NO_OPTIONS;

typedef ucs_status_ptr_t real_access(struct operation *op, ucp_ep_h endpoint, ucp_rkey_h key);

static void access_really(struct rl_activity *activity, real_access *issue, bool needs_flush)
{
    struct operation *op = (struct operation *)activity;
    const struct link *link = op->endpoint->link;
    ucp_rkey_h key = real_key(op->remote.key);
    op->status =
        key != NULL ? finish_really(link, issue(op, link->real, key)) : UCS_ERR_CONNECTION_RESET;
    if (op->status == UCS_OK && needs_flush)
        op->status = finish_really(link, REAL(ep_flush_nbx)(link->real, &NO_OPTIONS));
}

static void on_reply(struct rl_activity *activity)
{
    struct operation *op = (struct operation *)activity;
    drop_key(op->remote.key);
    if (op->request != NULL)
        complete(op, op->status);
    end_access(op);
    if (op->request == NULL) {
        free(op->buffer.bytes);
        free(op);
    }
}

/* The access goes on with a copy of the data, and the program hears that its own is complete. */
static struct operation *detach(const struct operation *op)
{
    struct operation *copy = begin_on(op->endpoint, PLAIN, &op->param);
    copy->activity = op->activity;
    copy->remote = op->remote;
    copy->buffer.size = op->buffer.size;
    copy->buffer.bytes =
        memcpy(rl_probe_memory(op->buffer.size), op->buffer.bytes, op->buffer.size);
    return copy;
}

static ucs_status_ptr_t start(struct operation *op, ucp_rkey_h key, struct rl_sim_access access)
{
    const bool is_buffered = access.bytes_back == 0 && is_eager(access.bytes_out);
    op->status = op->endpoint->status;
    if (!is_buffered && must_be_immediate(&op->param))
        op->status = UCS_ERR_NO_RESOURCE;
    if (op->status != UCS_OK || op->buffer.size == 0)
        return over_at_once(op);
    op->remote.key = hold_key(key);
    if (op->remote.key == NULL) {
        op->status = UCS_ERR_INVALID_PARAM;
        return over_at_once(op);
    }
    op->activity.on_completion = on_reply;
    struct operation *started = is_buffered ? detach(op) : op;
    ucs_status_ptr_t result = is_buffered ? over_at_once(op) : under_way(op);
    access.target = process_of(started->endpoint->link->peer);
    count_access(started);
    rl_start_access(&started->activity, access);
    return result;
}

static ucs_status_ptr_t issue_put(struct operation *op, ucp_ep_h endpoint, ucp_rkey_h key)
{
    return REAL(put_nbx)(endpoint, op->buffer.bytes, op->buffer.size, op->remote.address, key,
                         &NO_OPTIONS);
}

static void on_put_arrival(struct rl_activity *activity)
{
    access_really(activity, issue_put, true);
}

ucs_status_ptr_t ucp_put_nbx(ucp_ep_h handle, const void *data, size_t count, uint64_t address,
                             ucp_rkey_h key, const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(put_nbx)(handle, data, count, address, key, param);
    RL_IN_LIBRARY();
    struct operation *op = begin_on(endpoint, PLAIN, param);
    op->buffer = buffer_to_read(param, data, count);
    op->remote.address = address;
    op->activity.on_arrival = on_put_arrival;
    return start(op, key, (struct rl_sim_access){.bytes_out = op->buffer.size});
}

static ucs_status_ptr_t issue_get(struct operation *op, ucp_ep_h endpoint, ucp_rkey_h key)
{
    op->info.length = op->buffer.size;
    return REAL(get_nbx)(endpoint, op->buffer.bytes, op->buffer.size, op->remote.address, key,
                         &NO_OPTIONS);
}

static void on_get_arrival(struct rl_activity *activity)
{
    access_really(activity, issue_get, false);
}

ucs_status_ptr_t ucp_get_nbx(ucp_ep_h handle, void *data, size_t count, uint64_t address,
                             ucp_rkey_h key, const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(get_nbx)(handle, data, count, address, key, param);
    RL_IN_LIBRARY();
    struct operation *op = begin_on(endpoint, PLAIN, param);
    op->buffer = buffer_to_fill(param, data, count);
    op->remote.address = address;
    op->activity.on_arrival = on_get_arrival;
    return start(op, key, (struct rl_sim_access){.bytes_back = op->buffer.size});
}

static bool fetches(const ucp_request_param_t *param)
{
    return param->op_attr_mask & UCP_OP_ATTR_FIELD_REPLY_BUFFER;
}

static ucs_status_ptr_t issue_atomic(struct operation *op, ucp_ep_h endpoint, ucp_rkey_h key)
{
    ucp_request_param_t param = op->param;
    param.op_attr_mask &= UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER;
    return REAL(atomic_op_nbx)(endpoint, op->remote.opcode, op->buffer.bytes, 1, op->remote.address,
                               key, &param);
}

static void on_atomic_arrival(struct rl_activity *activity)
{
    access_really(activity, issue_atomic, !fetches(&((struct operation *)activity)->param));
}

ucs_status_ptr_t ucp_atomic_op_nbx(ucp_ep_h handle, ucp_atomic_op_t opcode, const void *operand,
                                   size_t count, uint64_t address, ucp_rkey_h key,
                                   const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(atomic_op_nbx)(handle, opcode, operand, count, address, key, param);
    RL_IN_LIBRARY();
    if (count != 1 || opcode >= UCP_ATOMIC_OP_LAST ||
        !(param->op_attr_mask & UCP_OP_ATTR_FIELD_DATATYPE) ||
        (param->datatype != ucp_dt_make_contig(4) && param->datatype != ucp_dt_make_contig(8)))
        return UCS_STATUS_PTR(UCS_ERR_INVALID_PARAM);
    struct operation *op = begin_on(endpoint, PLAIN, param);
    const size_t bytes = param->datatype >> UCP_DATATYPE_SHIFT;
    /* The older calls pass their operand by value, so it is gone when they return. */
    op->buffer.bytes = memcpy(rl_probe_memory(bytes), operand, bytes);
    op->buffer.size = bytes;
    op->remote = (struct remote){.address = address, .opcode = opcode};
    op->activity.on_arrival = on_atomic_arrival;
    return start(
        op, key,
        (struct rl_sim_access){.bytes_out = bytes, .bytes_back = fetches(param) ? bytes : 0});
}
