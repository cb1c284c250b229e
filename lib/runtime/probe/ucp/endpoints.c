/* Endpoints, and the rank at the far end of each. */
#include "probe/core/ordering.h"
#include "probe/ucp/transfers.h"

#include <netinet/in.h>

struct rl_ucp_endpoint *rl_ucp_adopt_endpoint(struct rl_ucp_worker *worker, ucp_ep_h handle,
                                              int peer)
{
    struct rl_ucp_endpoint *endpoint = rl_handle_find(&rl_ucp_endpoints, handle);
    if (endpoint != NULL && endpoint->object.alive) /* UCP has ended or handed over its own */
        rl_ucp_end_endpoint(endpoint);
    endpoint = rl_ucp_born(&rl_ucp_endpoints, handle, sizeof *endpoint, worker->object.nested);
    endpoint->worker = worker;
    endpoint->next = worker->endpoints;
    worker->endpoints = endpoint;
    endpoint->peer = peer;
    endpoint->invited_replies = endpoint->has_written = false;
    return endpoint;
}

void rl_ucp_end_endpoint(struct rl_ucp_endpoint *endpoint)
{
    struct rl_ucp_endpoint **link = &endpoint->worker->endpoints;
    while (*link != endpoint)
        link = &(*link)->next;
    *link = endpoint->next;
    rl_ucp_died(&endpoint->object);
    rl_ucp_endings++;
}

/* A port that ranks on two hosts both have names neither. It is at one place in both families. */
static uint64_t port_of(const void *address)
{
    return ((const struct sockaddr_in *)address)->sin_port;
}

static int peer_named_by(const ucp_ep_params_t *params)
{
    if (params->field_mask & UCP_EP_PARAM_FIELD_CONN_REQUEST) {
        ucp_conn_request_attr_t client = {.field_mask = UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ADDR};
        return rl_ucp.conn_request_query(params->conn_request, &client) == UCS_OK
                   ? rl_owner_of(RL_API_UCP, port_of(&client.client_address))
                   : RL_PEER_NONE;
    }
    if (params->field_mask & UCP_EP_PARAM_FIELD_SOCK_ADDR)
        return rl_owner_of(RL_API_UCP, port_of(params->sockaddr.addr));
    if (!(params->field_mask & UCP_EP_PARAM_FIELD_REMOTE_ADDRESS))
        rl_ucp_refuse_mask("UCP_EP_PARAM_FIELD_REMOTE_ADDRESS");
    if (params->address == NULL)
        REFUSE("invalid-argument", NULL, "the address is NULL");
    ucp_worker_address_attr_t worker = {.field_mask = UCP_WORKER_ADDRESS_ATTR_FIELD_UID};
    return rl_ucp.worker_address_query((ucp_address_t *)params->address, &worker) == UCS_OK
               ? rl_owner_of(RL_API_UCP, worker.worker_uid)
               : RL_PEER_NONE;
}

/* UCP sends its request to the server only from a later call, so this is in time. */
static void claim_client_port(ucp_ep_h handle)
{
    ucp_ep_attr_t attributes = {.field_mask = UCP_EP_ATTR_FIELD_LOCAL_SOCKADDR};
    if (rl_ucp.ep_query(handle, &attributes) == UCS_OK)
        rl_claim_name(RL_API_UCP, port_of(&attributes.local_sockaddr));
}

ucs_status_t ucp_ep_create(ucp_worker_h handle, const ucp_ep_params_t *params, ucp_ep_h *made)
{
    WRAP(ep_create, handle, params, made);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker == NULL)
        return rl_ucp.ep_create(handle, params, made);
    LOCK(worker);
    rl_ucp_note(worker->object.nested);
    const int peer = peer_named_by(params);
    const ucs_status_t status = rl_ucp.ep_create(handle, params, made);
    if (status != UCS_OK)
        return status;
    rl_ucp_adopt_endpoint(worker, *made, peer);
    if (params->field_mask & UCP_EP_PARAM_FIELD_SOCK_ADDR)
        claim_client_port(*made);
    return UCS_OK;
}

ucs_status_ptr_t rl_ucp_close(ucp_ep_h handle, const ucp_request_param_t *param)
{
    struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.ep_close_nbx(handle, param);
    LOCK(endpoint->worker);
    rl_ucp_end_endpoint(endpoint);
    struct rl_ucp_op *op = rl_ucp_begin_on(endpoint, RL_OP_FLUSH, param);
    if (op->worker->strict &&
        !((op->fields & UCP_OP_ATTR_FIELD_FLAGS) && (param->flags & UCP_EP_CLOSE_FLAG_FORCE)))
        op->checks.access = rl_latest_remote_access();
    return rl_ucp_issued(op, rl_ucp.ep_close_nbx(handle, &op->param));
}

ucs_status_ptr_t ucp_ep_close_nbx(ucp_ep_h handle, const ucp_request_param_t *param)
{
    WRAP(ep_close_nbx, handle, param);
    return rl_ucp_close(handle, param);
}

/* Never freed: nothing says when UCP has called it for the last time. */
struct listener {
    struct rl_ucp_worker *worker;
    ucp_listener_accept_handler_t accept;
    ucp_listener_conn_handler_t connect;
};

static void on_accept(ucp_ep_h handle, void *argument)
{
    const struct listener *listener = argument;
    ucp_ep_attr_t client = {.field_mask = UCP_EP_ATTR_FIELD_REMOTE_SOCKADDR};
    rl_ucp_adopt_endpoint(listener->worker, handle,
                          rl_ucp.ep_query(handle, &client) == UCS_OK
                              ? rl_owner_of(RL_API_UCP, port_of(&client.remote_sockaddr))
                              : RL_PEER_NONE);
    CALL_BACK(listener->worker);
    listener->accept.cb(handle, listener->accept.arg);
}

static void on_connect(ucp_conn_request_h request, void *argument)
{
    const struct listener *listener = argument;
    CALL_BACK(listener->worker);
    listener->connect.cb(request, listener->connect.arg);
}

ucs_status_t ucp_listener_create(ucp_worker_h handle, const ucp_listener_params_t *params,
                                 ucp_listener_h *made)
{
    WRAP(listener_create, handle, params, made);
    struct rl_ucp_worker *worker = rl_ucp_worker(handle);
    if (worker == NULL)
        return rl_ucp.listener_create(handle, params, made);
    LOCK(worker);
    rl_ucp_note(worker->object.nested);
    struct listener *listener = rl_probe_memory(sizeof *listener);
    *listener = (struct listener){worker, params->accept_handler, params->conn_handler};
    ucp_listener_params_t changed = *params;
    changed.accept_handler = (ucp_listener_accept_handler_t){on_accept, listener};
    changed.conn_handler = (ucp_listener_conn_handler_t){on_connect, listener};
    const ucs_status_t status = rl_ucp.listener_create(handle, &changed, made);
    ucp_listener_attr_t attributes = {.field_mask = UCP_LISTENER_ATTR_FIELD_SOCKADDR};
    if (status == UCS_OK && rl_ucp.listener_query(*made, &attributes) == UCS_OK)
        rl_claim_name(RL_API_UCP, port_of(&attributes.sockaddr));
    return status;
}
