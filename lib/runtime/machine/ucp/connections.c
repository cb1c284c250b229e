/* Clients and servers. No socket is opened: a port is an entry in a table that all ranks share. */
#include "machine/ucp/arrivals.h"

#include <stdlib.h>

enum {
    PORTS = 1 << 16,
    FIRST_CLIENT_PORT = 49152,
    FIRST_FREE_PORT = 40000, /* for a listener that asks for any */
};

#define CONNECTION_STREAMS (UINT32_C(1) << 31)

struct ports {
    uint32_t connections;
    uint32_t given;
    uint32_t listeners[PORTS]; /* a worker's id and 1 more, or 0 */
};

struct listener {
    uint64_t mark;
    LIST_ENTRY(listener) in_worker;
    struct worker *worker;
    struct sockaddr_storage address;
    ucp_listener_accept_handler_t on_accept;
    ucp_listener_conn_handler_t on_request;
};

struct connection_request {
    uint64_t mark;
    uint32_t client;
    uint32_t connection;
    struct sockaddr_storage server;
};

static struct ports *ports(void)
{
    return rl_shared_object(name_in(SHARED_PORTS, 0), sizeof(struct ports));
}

/* It is at one place in both families. */
static in_port_t *port_in(struct sockaddr_storage *address)
{
    return &((struct sockaddr_in *)address)->sin_port;
}

static struct sockaddr_storage copy_of(const ucs_sock_addr_t *given)
{
    struct sockaddr_storage address = {0};
    memcpy(&address, given->addr,
           given->addrlen < sizeof address ? given->addrlen : sizeof address);
    return address;
}

struct sockaddr_storage client_address(const struct sockaddr_storage *server, uint32_t connection)
{
    struct sockaddr_storage client = *server;
    *port_in(&client) = htons(FIRST_CLIENT_PORT + connection % (PORTS - FIRST_CLIENT_PORT));
    return client;
}

static void notify(struct worker *worker, uint32_t peer, union envelope envelope)
{
    struct rl_activity activity = {0};
    rl_start_send(&activity, (struct rl_sim_message){.target = process_of(peer),
                                                     .channel = name_in(ARRIVALS_CHANNEL, peer),
                                                     .tag = envelope.tag,
                                                     .label = send_really(worker, NULL, NULL, 0)});
}

ucs_status_t ucp_listener_create(ucp_worker_h handle, const ucp_listener_params_t *params,
                                 ucp_listener_h *made)
{
    struct worker *worker = own_worker(handle);
    if (worker == NULL)
        return REAL(listener_create)(handle, params, made);
    RL_IN_LIBRARY();
    const bool accepts = params->field_mask & UCP_LISTENER_PARAM_FIELD_ACCEPT_HANDLER;
    const bool asks = params->field_mask & UCP_LISTENER_PARAM_FIELD_CONN_HANDLER;
    if (!(params->field_mask & UCP_LISTENER_PARAM_FIELD_SOCK_ADDR) || accepts == asks)
        return UCS_ERR_INVALID_PARAM;
    rl_take_turn();
    struct ports *shared = ports();
    struct sockaddr_storage address = copy_of(&params->sockaddr);
    if (*port_in(&address) == 0)
        *port_in(&address) =
            htons(FIRST_FREE_PORT + shared->given++ % (FIRST_CLIENT_PORT - FIRST_FREE_PORT));
    if (shared->listeners[*port_in(&address)] != 0)
        return UCS_ERR_BUSY;
    shared->listeners[*port_in(&address)] = worker->id + 1;
    struct listener *listener = rl_probe_memory(sizeof *listener);
    *listener = (struct listener){.mark = OWN_MARK, .worker = worker, .address = address};
    if (accepts)
        listener->on_accept = params->accept_handler;
    else
        listener->on_request = params->conn_handler;
    LIST_INSERT_HEAD(&worker->listeners, listener, in_worker);
    *made = (ucp_listener_h)listener;
    return UCS_OK;
}

void ucp_listener_destroy(ucp_listener_h handle)
{
    struct listener *listener = if_own(handle);
    if (listener == NULL)
        return REAL(listener_destroy)(handle);
    RL_IN_LIBRARY();
    rl_take_turn();
    ports()->listeners[*port_in(&listener->address)] = 0;
    LIST_REMOVE(listener, in_worker);
    free(listener);
}

ucs_status_t ucp_listener_query(ucp_listener_h handle, ucp_listener_attr_t *attributes)
{
    const struct listener *listener = if_own(handle);
    if (listener == NULL)
        return REAL(listener_query)(handle, attributes);
    if (attributes->field_mask & UCP_LISTENER_ATTR_FIELD_SOCKADDR)
        attributes->sockaddr = listener->address;
    return UCS_OK;
}

static struct endpoint *new_end(struct worker *worker, uint32_t peer, uint32_t connection,
                                const struct sockaddr_storage *server, bool is_client)
{
    struct endpoint *endpoint = new_endpoint(worker, peer);
    endpoint->connection = connection;
    endpoint->stream = CONNECTION_STREAMS | connection << 1 | is_client;
    endpoint->server = *server;
    endpoint->is_client = is_client;
    return endpoint;
}

/* With no listener there, the client asks itself, and so is refused in its own later progress. */
ucs_status_t connect_to_server(struct worker *worker, const ucs_sock_addr_t *given,
                               struct endpoint **made)
{
    if (given->addr == NULL)
        return UCS_ERR_INVALID_PARAM;
    rl_take_turn();
    struct sockaddr_storage server = copy_of(given);
    const uint32_t listed = ports()->listeners[*port_in(&server)];
    const uint32_t peer = listed != 0 ? listed - 1 : worker->id;
    *made = new_end(worker, peer, ++ports()->connections, &server, true);
    notify(worker, peer,
           (union envelope){
               .kind = CONNECTION_REQUEST, .id = *port_in(&server), .value = (*made)->connection});
    return UCS_OK;
}

struct endpoint *accept_client(struct worker *worker, ucp_conn_request_h handle)
{
    struct connection_request *request = (struct connection_request *)handle;
    struct endpoint *endpoint =
        new_end(worker, request->client, request->connection, &request->server, false);
    free(request);
    return endpoint;
}

static void end_connection(struct worker *worker, uint32_t peer, uint32_t connection,
                           bool at_client, ucs_status_t status)
{
    notify(worker, peer,
           (union envelope){.kind = CONNECTION_ENDED,
                            .id = -status,
                            .value = CONNECTION_STREAMS | connection << 1 | at_client});
}

void disconnect(struct endpoint *endpoint)
{
    end_connection(endpoint->worker, endpoint->link->peer, endpoint->connection,
                   !endpoint->is_client, UCS_ERR_CONNECTION_RESET);
}

ucs_status_t ucp_listener_reject(ucp_listener_h handle, ucp_conn_request_h given)
{
    const struct listener *listener = if_own(handle);
    if (listener == NULL)
        return REAL(listener_reject)(handle, given);
    RL_IN_LIBRARY();
    struct connection_request *request = (struct connection_request *)given;
    end_connection(listener->worker, request->client, request->connection, true, UCS_ERR_REJECTED);
    free(request);
    return UCS_OK;
}

ucs_status_t ucp_conn_request_query(ucp_conn_request_h handle, ucp_conn_request_attr_t *attributes)
{
    const struct connection_request *request = if_own(handle);
    if (request == NULL)
        return REAL(conn_request_query)(handle, attributes);
    RL_IN_LIBRARY();
    if (attributes->field_mask & UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ADDR)
        attributes->client_address = client_address(&request->server, request->connection);
    if (attributes->field_mask & UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ID)
        attributes->client_id = shared_worker(request->client)->client_id;
    return UCS_OK;
}

static void handle_request(struct worker *worker, uint32_t client, union envelope envelope)
{
    struct listener *listener = LIST_FIRST(&worker->listeners);
    while (listener != NULL && *port_in(&listener->address) != envelope.id)
        listener = LIST_NEXT(listener, in_worker);
    if (listener == NULL)
        return end_connection(worker, client, envelope.value, true, UCS_ERR_NOT_CONNECTED);
    struct connection_request *request = rl_probe_memory(sizeof *request);
    *request = (struct connection_request){OWN_MARK, client, envelope.value, listener->address};
    ucp_conn_request_h handle = (ucp_conn_request_h)request;
    ucp_ep_h accepted =
        listener->on_accept.cb != NULL ? (ucp_ep_h)accept_client(worker, handle) : NULL;
    RL_IN_PROGRAM();
    if (accepted != NULL)
        listener->on_accept.cb(accepted, listener->on_accept.arg);
    else
        listener->on_request.cb(handle, listener->on_request.arg);
}

void handle_connection(struct arrival *arrival)
{
    struct worker *worker = arrival->worker;
    const union envelope envelope = arrival->envelope;
    const uint32_t sender = arrival->sender;
    free(arrival);
    if (envelope.kind == CONNECTION_REQUEST)
        return handle_request(worker, sender, envelope);
    struct endpoint *endpoint;
    LIST_FOREACH(endpoint, &worker->endpoints, in_worker)
    if (endpoint->stream == envelope.value)
        return fail_endpoint(endpoint, (ucs_status_t)(-(int)envelope.id));
}
