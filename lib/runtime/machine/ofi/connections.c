/* Names, and the connections of FI_EP_MSG. Each step is a notice that crosses the network. */
#include "machine/ofi/notices.h"

#include <stdlib.h>

struct request {
    struct fid fid;
    struct peer client;
    struct name server;
};

struct notification {
    struct rl_activity activity;
    struct endpoint *sender;
    struct notice notice;
};

static void on_arrival(struct rl_activity *activity)
{
    post_notice(&((struct notification *)activity)->notice);
}

static void on_reply(struct rl_activity *activity)
{
    struct notification *notification = (struct notification *)activity;
    if (notification->sender != NULL)
        notification->sender->open_accesses--;
    free(notification);
}

/* With no sender, it answers for an endpoint that has been closed. */
static int notify(struct endpoint *sender, uint64_t target, enum notice_kind kind, const void *data,
                  size_t bytes)
{
    if (bytes > MOST_CONNECTION_DATA)
        return -FI_EINVAL;
    struct notification *notification = rl_probe_memory(sizeof *notification);
    struct notice *notice = &notification->notice;
    notification->activity.on_arrival = on_arrival;
    notification->activity.on_completion = on_reply;
    notification->sender = sender;
    *notice = (struct notice){.kind = kind, .target = target, .connection.bytes = bytes};
    if (bytes > 0)
        memcpy(notice->connection.data, data, bytes);
    if (sender != NULL) {
        notice->sender = sender->id;
        notice->connection.name = sender->name;
        sender->open_accesses++;
    }
    rl_start_access(&notification->activity, (struct rl_sim_access){process_of(target), bytes, 0});
    return 0;
}

static int set_name(struct fid *fid, void *bytes, size_t length)
{
    (void)length;
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    struct fi_info asked = {.addr_format = endpoint->info->addr_format, .src_addr = bytes};
    if (endpoint->has_claimed_name)
        return -FI_EOPBADSTATE;
    endpoint->name = new_name(&asked, endpoint->id);
    return 0;
}

static int get_name(struct fid *fid, void *bytes, size_t *length)
{
    return give_name(&((struct endpoint *)fid)->name, bytes, length);
}

static int get_peer(struct fid_ep *fid, void *bytes, size_t *length)
{
    const struct name *name = &((struct endpoint *)fid)->connection.name;
    return name->length > 0 ? give_name(name, bytes, length) : -FI_ENOTCONN;
}

static int listen_for_clients(struct fid_pep *fid)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    rl_take_turn();
    return endpoint->events != NULL ? take_name(endpoint) : -FI_ENOEQ;
}

static int connect_to(struct fid_ep *fid, const void *name, const void *data, size_t bytes)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    const int result = is_connection(endpoint) ? enable_endpoint(endpoint) : -FI_ENOSYS;
    if (result != 0)
        return result;
    endpoint->connection.name = name_at(name, endpoint->info->addr_format);
    if (endpoint->connection.name.length == 0)
        return -FI_EINVAL;
    rl_take_turn();
    const uint64_t listener = owner_of(&endpoint->connection.name);
    return listener != 0 ? notify(endpoint, listener, CONNECTION_REQUESTED, data, bytes)
                         : notify(endpoint, endpoint->id, CONNECTION_REFUSED, NULL, 0);
}

void adopt_request(struct endpoint *endpoint, struct fid *fid)
{
    const struct request *request = (struct request *)fid;
    endpoint->connection = request->client;
    endpoint->name = request->server;
}

static void add_event(struct endpoint *endpoint, uint32_t kind, struct fi_info *info,
                      const struct notice *notice)
{
    add_connection_event(endpoint->events, kind, &endpoint->fid.fid, info, notice->connection.data,
                         notice->connection.bytes);
}

static int accept_client(struct fid_ep *fid, const void *data, size_t bytes)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    int result = endpoint->connection.id != 0 ? enable_endpoint(endpoint) : -FI_EOPBADSTATE;
    if (result == 0)
        result = notify(endpoint, endpoint->connection.id, CONNECTION_ACCEPTED, data, bytes);
    if (result != 0)
        return result;
    endpoint->is_connected = true;
    add_event(endpoint, FI_CONNECTED, NULL, &(struct notice){0});
    rl_give_news(rl_own_rank, 0);
    return 0;
}

static int reject_client(struct fid_pep *fid, struct fid *request, const void *data, size_t bytes)
{
    RL_IN_LIBRARY();
    return notify((struct endpoint *)fid, ((struct request *)request)->client.id,
                  CONNECTION_REFUSED, data, bytes);
}

void disconnect(struct endpoint *endpoint)
{
    if (endpoint->is_connected)
        notify(endpoint, endpoint->connection.id, CONNECTION_ENDED, NULL, 0);
    endpoint->is_connected = false;
}

static int shut_down(struct fid_ep *fid, uint64_t flags)
{
    (void)flags;
    RL_IN_LIBRARY();
    disconnect((struct endpoint *)fid);
    return 0;
}

static int close_request(struct fid *fid)
{
    (void)fid;
    return 0;
}

static void note_request(struct endpoint *listener, const struct notice *notice)
{
    static struct fi_ops ops = OBJECT_OPS(close_request, not_implemented, not_implemented);
    const struct name *name = &notice->connection.name;
    struct request *request = rl_probe_memory(sizeof *request);
    *request = (struct request){
        {FI_CLASS_CONNREQ, NULL, &ops}, {*name, notice->sender, 1}, listener->name};
    struct fi_info offered = *listener->info;
    offered.dest_addr = (void *)name->bytes;
    offered.dest_addrlen = name->length;
    struct fi_info *info = REAL(fi_dupinfo)(&offered);
    info->handle = &request->fid;
    add_event(listener, FI_CONNREQ, info, notice);
}

void note_connection(struct endpoint *endpoint, const struct notice *notice)
{
    const bool listens = endpoint != NULL && endpoint->fid.fid.fclass == FI_CLASS_PEP;
    if (notice->kind == CONNECTION_REQUESTED && listens) {
        note_request(endpoint, notice);
    } else if (notice->kind == CONNECTION_REQUESTED) {
        notify(NULL, notice->sender, CONNECTION_REFUSED, NULL, 0);
    } else if (endpoint != NULL && notice->kind == CONNECTION_REFUSED) {
        add_error_event(endpoint->events, &endpoint->fid.fid, FI_ECONNREFUSED,
                        notice->connection.data, notice->connection.bytes);
    } else if (endpoint != NULL) {
        endpoint->is_connected = notice->kind == CONNECTION_ACCEPTED;
        endpoint->connection.id = notice->sender;
        add_event(endpoint, endpoint->is_connected ? FI_CONNECTED : FI_SHUTDOWN, NULL, notice);
    }
}

DEFINE_REFUSAL(refuse_multicast, "multicast groups")

struct fi_ops_cm connection_ops = {.size = sizeof connection_ops,
                                   .setname = set_name,
                                   .getname = get_name,
                                   .getpeer = get_peer,
                                   .connect = connect_to,
                                   .listen = listen_for_clients,
                                   .accept = accept_client,
                                   .reject = reject_client,
                                   .shutdown = shut_down,
                                   .join = ANY_TYPE(refuse_multicast)};
