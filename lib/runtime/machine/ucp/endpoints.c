/* Endpoints. None is ever freed, since operations and keys may outlast its closing. */
#include "machine/ucp/arrivals.h"

#include <stdio.h>

struct endpoint *new_endpoint(struct worker *worker, uint32_t peer)
{
    struct endpoint *endpoint = rl_probe_memory(sizeof *endpoint);
    endpoint->mark = OWN_MARK;
    endpoint->worker = worker;
    endpoint->link = link_to(worker, peer);
    endpoint->stream = endpoint->link->endpoints;
    TAILQ_INIT(&endpoint->stream_receives);
    LIST_INSERT_HEAD(&worker->endpoints, endpoint, in_worker);
    return endpoint;
}

static void configure(struct endpoint *endpoint, const ucp_ep_params_t *params)
{
    if (params->field_mask & UCP_EP_PARAM_FIELD_ERR_HANDLER)
        endpoint->on_failure = params->err_handler;
    if (params->field_mask & UCP_EP_PARAM_FIELD_USER_DATA)
        endpoint->user_data = params->user_data;
}

/* As in UCP, one worker's nth endpoint to another is joined to that one's nth in return. */
static ucs_status_t connect_to_worker(struct worker *worker, const ucp_address_t *address,
                                      struct endpoint **made)
{
    uint32_t peer;
    if (!read_address(address, &peer))
        return UCS_ERR_INVALID_ADDR;
    *made = new_endpoint(worker, peer);
    (*made)->link->endpoints++;
    return UCS_OK;
}

ucs_status_t ucp_ep_create(ucp_worker_h handle, const ucp_ep_params_t *params, ucp_ep_h *made)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(ep_create)(handle, params, made);
    RL_IN_LIBRARY();
    struct endpoint *endpoint = NULL;
    ucs_status_t status = UCS_OK;
    if (params->field_mask & UCP_EP_PARAM_FIELD_CONN_REQUEST)
        endpoint = accept_client(worker, params->conn_request);
    else if (params->field_mask & UCP_EP_PARAM_FIELD_SOCK_ADDR)
        status = connect_to_server(worker, &params->sockaddr, &endpoint);
    else if (params->field_mask & UCP_EP_PARAM_FIELD_REMOTE_ADDRESS)
        status = connect_to_worker(worker, params->address, &endpoint);
    else
        status = UCS_ERR_INVALID_PARAM;
    if (status != UCS_OK)
        return status;
    configure(endpoint, params);
    *made = (ucp_ep_h)endpoint;
    return UCS_OK;
}

ucs_status_ptr_t ucp_ep_modify_nb(ucp_ep_h handle, const ucp_ep_params_t *params)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(ep_modify_nb)(handle, params);
    configure(endpoint, params);
    return NULL;
}

void fail_endpoint(struct endpoint *endpoint, ucs_status_t status)
{
    endpoint->status = status;
    end_stream_receives(endpoint, status);
    RL_IN_PROGRAM();
    if (endpoint->on_failure.cb != NULL)
        endpoint->on_failure.cb(endpoint->on_failure.arg, (ucp_ep_h)endpoint, status);
}

ucs_status_ptr_t ucp_ep_close_nbx(ucp_ep_h handle, const ucp_request_param_t *param)
{
    struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(ep_close_nbx)(handle, param);
    RL_IN_LIBRARY();
    LIST_REMOVE(endpoint, in_worker);
    end_stream_receives(endpoint, UCS_ERR_CANCELED);
    if (endpoint->connection != 0 && endpoint->status == UCS_OK)
        disconnect(endpoint);
    if ((flags_of(param) & UCP_EP_CLOSE_FLAG_FORCE) || endpoint->status != UCS_OK)
        return NULL;
    return flush(endpoint->worker, endpoint, param);
}

/* The probe turns the older calls into newer ones, except within a handler of errors. */
ucs_status_ptr_t ucp_ep_close_nb(ucp_ep_h handle, unsigned mode)
{
    const ucp_request_param_t param = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
        .flags = mode == UCP_EP_CLOSE_MODE_FORCE ? UCP_EP_CLOSE_FLAG_FORCE : 0};
    return if_own(handle) != NULL ? ucp_ep_close_nbx(handle, &param)
                                  : REAL(ep_close_nb)(handle, mode);
}

static ucs_status_t give_socket_addresses(const struct endpoint *endpoint,
                                          ucp_ep_attr_t *attributes)
{
    if (endpoint->connection == 0)
        return UCS_ERR_NOT_CONNECTED;
    const struct sockaddr_storage client = client_address(&endpoint->server, endpoint->connection);
    if (attributes->field_mask & UCP_EP_ATTR_FIELD_LOCAL_SOCKADDR)
        attributes->local_sockaddr = endpoint->is_client ? client : endpoint->server;
    if (attributes->field_mask & UCP_EP_ATTR_FIELD_REMOTE_SOCKADDR)
        attributes->remote_sockaddr = endpoint->is_client ? endpoint->server : client;
    return UCS_OK;
}

ucs_status_t ucp_ep_query(ucp_ep_h handle, ucp_ep_attr_t *attributes)
{
    const uint64_t sockets = UCP_EP_ATTR_FIELD_LOCAL_SOCKADDR | UCP_EP_ATTR_FIELD_REMOTE_SOCKADDR;
    const struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(ep_query)(handle, attributes);
    RL_IN_LIBRARY();
    const uint64_t fields = attributes->field_mask;
    ucs_status_t status = fields & sockets ? give_socket_addresses(endpoint, attributes) : UCS_OK;
    if (status == UCS_OK && (fields & ~sockets)) {
        ucp_ep_h real = real_endpoint(endpoint->worker, endpoint->link);
        attributes->field_mask &= ~sockets;
        status = real != NULL ? REAL(ep_query)(real, attributes) : UCS_ERR_CONNECTION_RESET;
        attributes->field_mask = fields;
    }
#if UCP_API_VERSION >= UCP_VERSION(1, 18)
    if (fields & UCP_EP_ATTR_FIELD_USER_DATA)
        attributes->user_data = endpoint->user_data;
#endif
    return status;
}

void ucp_ep_print_info(ucp_ep_h handle, FILE *stream)
{
    const struct endpoint *endpoint = if_own(handle);
    if (endpoint == NULL)
        return REAL(ep_print_info)(handle, stream);
    RL_IN_LIBRARY();
    ucp_ep_h real = real_endpoint(endpoint->worker, endpoint->link);
    fputs("# On a modelled machine. What follows only carries the bytes.\n", stream);
    if (real != NULL)
        REAL(ep_print_info)(real, stream);
}

ucs_status_t ucp_ep_evaluate_perf(ucp_ep_h handle, const ucp_ep_evaluate_perf_param_t *param,
                                  ucp_ep_evaluate_perf_attr_t *attributes)
{
    if (if_own(handle) != NULL)
        REFUSE_ON_MODEL("ucp_ep_evaluate_perf");
    return REAL(ep_evaluate_perf)(handle, param, attributes);
}
