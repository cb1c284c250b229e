/* An endpoint's steps: opened, bound, enabled, closed. */
#include "machine/ofi/carrier.h"
#include "machine/ofi/notices.h"
#include "machine/ofi/transfers.h"

enum {
    USUAL_LEAST_ROOM = 64
};

static LIST_HEAD(, endpoint) endpoints;
static bool any_opened;

struct endpoint *endpoint_with(uint64_t id)
{
    struct endpoint *endpoint = LIST_FIRST(&endpoints);
    while (endpoint != NULL && endpoint->id != id)
        endpoint = LIST_NEXT(endpoint, in_process);
    return endpoint;
}

static void bind_direction(struct direction *direction, struct queue *queue, uint64_t flags)
{
    direction->queue = queue;
    direction->is_selective = flags & FI_SELECTIVE_COMPLETION;
    queue->waitable.users++;
}

static int bind_queue(struct endpoint *endpoint, struct queue *queue, uint64_t flags)
{
    if (((flags & FI_TRANSMIT) && endpoint->transmit.queue != NULL) ||
        ((flags & FI_RECV) && endpoint->receive.queue != NULL))
        return -FI_EINVAL;
    if (flags & FI_TRANSMIT)
        bind_direction(&endpoint->transmit, queue, flags);
    if (flags & FI_RECV)
        bind_direction(&endpoint->receive, queue, flags);
    return 0;
}

static int bind_counter(struct endpoint *endpoint, struct counter *counter, uint64_t flags)
{
    static const uint64_t kinds[COUNTED_KINDS] = {FI_SEND,  FI_RECV,        FI_READ,
                                                  FI_WRITE, FI_REMOTE_READ, FI_REMOTE_WRITE};
    for (size_t i = 0; i < COUNTED_KINDS; i++)
        if ((flags & kinds[i]) && endpoint->counters[i] != NULL)
            return -FI_EINVAL;
    for (size_t i = 0; i < COUNTED_KINDS; i++)
        if (flags & kinds[i]) {
            endpoint->counters[i] = counter;
            counter->waitable.users++;
        }
    if (flags & (FI_REMOTE_READ | FI_REMOTE_WRITE))
        ask_for_notices();
    return 0;
}

static int bind_object(struct fid *fid, struct fid *bound, uint64_t flags)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    if (bound->fclass == FI_CLASS_CQ)
        return bind_queue(endpoint, (struct queue *)bound, flags);
    if (bound->fclass == FI_CLASS_CNTR)
        return bind_counter(endpoint, (struct counter *)bound, flags);
    if (bound->fclass == FI_CLASS_AV && endpoint->vector == NULL) {
        endpoint->vector = (struct vector *)bound;
        endpoint->vector->users++;
        return 0;
    }
    if (bound->fclass != FI_CLASS_EQ || endpoint->events != NULL)
        return -FI_EINVAL;
    endpoint->events = (struct events *)bound;
    endpoint->events->waitable.users++;
    return 0;
}

int take_name(struct endpoint *endpoint)
{
    endpoint->has_claimed_name = claim_name(&endpoint->name, endpoint->id);
    return endpoint->has_claimed_name ? 0 : -FI_EADDRINUSE;
}

int enable_endpoint(struct endpoint *endpoint)
{
    const uint64_t caps = endpoint->info->caps;
    const bool sends = endpoint->transmit.queue != NULL || endpoint->counters[SENDS] != NULL;
    const bool receives = endpoint->receive.queue != NULL || endpoint->counters[RECEIVES] != NULL;
    if ((caps & (FI_MSG | FI_TAGGED)) &&
        (((caps & FI_SEND) && !sends) || ((caps & FI_RECV) && !receives)))
        return -FI_ENOCQ;
    if (is_connection(endpoint) ? endpoint->events == NULL : endpoint->vector == NULL)
        return is_connection(endpoint) ? -FI_ENOEQ : -FI_ENOAV;
    const int result = is_connection(endpoint) ? 0 : take_name(endpoint);
    endpoint->is_enabled = result == 0;
    return result;
}

static int control(struct fid *fid, int command, void *argument)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    if (command == FI_ALIAS)
        refuse("aliases of endpoints");
    if (command == FI_ENABLE)
        return enable_endpoint(endpoint);
    if (command != FI_GETOPSFLAG && command != FI_SETOPSFLAG)
        return command == FI_BACKLOG ? 0 : -FI_ENOSYS;
    uint64_t *flags = argument;
    struct direction *direction = *flags & FI_TRANSMIT ? &endpoint->transmit : &endpoint->receive;
    if (command == FI_GETOPSFLAG)
        *flags = direction->default_flags;
    else
        direction->default_flags = *flags & ~(uint64_t)(FI_TRANSMIT | FI_RECV);
    return 0;
}

static int get_option(struct fid *fid, int level, int name, void *value, size_t *length)
{
    if (level != FI_OPT_ENDPOINT || (name != FI_OPT_MIN_MULTI_RECV && name != FI_OPT_CM_DATA_SIZE))
        return -FI_ENOPROTOOPT;
    if (*length < sizeof(size_t))
        return -FI_ETOOSMALL;
    *(size_t *)value =
        name == FI_OPT_CM_DATA_SIZE ? MOST_CONNECTION_DATA : ((struct endpoint *)fid)->least_room;
    *length = sizeof(size_t);
    return 0;
}

static int set_option(struct fid *fid, int level, int name, const void *value, size_t length)
{
    if (level != FI_OPT_ENDPOINT || name != FI_OPT_MIN_MULTI_RECV || length != sizeof(size_t))
        return -FI_ENOPROTOOPT;
    ((struct endpoint *)fid)->least_room = *(const size_t *)value;
    return 0;
}

/* An injected write has no completion to wait for, and must land all the same. */
static void withdraw(struct endpoint *endpoint)
{
    disconnect(endpoint);
    while (endpoint->open_accesses > 0)
        rl_await_news(RL_SIM_NEVER);
    endpoint->is_closed = true;
    LIST_REMOVE(endpoint, in_process);
    if (endpoint->has_claimed_name) {
        rl_take_turn();
        release_name(&endpoint->name);
    }
}

static int close_endpoint(struct fid *fid)
{
    RL_IN_LIBRARY();
    struct endpoint *endpoint = (struct endpoint *)fid;
    withdraw(endpoint);
    for (size_t i = 0; i < COUNTED_KINDS; i++)
        if (endpoint->counters[i] != NULL)
            endpoint->counters[i]->waitable.users--;
    if (endpoint->transmit.queue != NULL)
        endpoint->transmit.queue->waitable.users--;
    if (endpoint->receive.queue != NULL)
        endpoint->receive.queue->waitable.users--;
    if (endpoint->events != NULL)
        endpoint->events->waitable.users--;
    if (endpoint->vector != NULL)
        endpoint->vector->users--;
    --*endpoint->parents_users;
    return 0;
}

/* Nobody must wait for the progress of a process that has ended. */
__attribute__((destructor)) static void withdraw_endpoints(void)
{
    if (!rl_is_modelled() || !any_opened)
        return;
    RL_IN_LIBRARY();
    while (!LIST_EMPTY(&endpoints))
        withdraw(LIST_FIRST(&endpoints));
    rl_take_turn();
    close_carrier();
}

static struct endpoint *new_endpoint(size_t class, const struct fi_info *info, uint64_t domain,
                                     int *parents_users, void *context)
{
    static struct fi_ops object_ops = OBJECT_OPS(close_endpoint, bind_object, control);
    static struct fi_ops_ep ops = {.size =
                                       offsetof(struct fi_ops_ep, tx_size_left) + sizeof(void *),
                                   .cancel = cancel_receive,
                                   .getopt = get_option,
                                   .setopt = set_option,
                                   .tx_ctx = ANY_TYPE(not_implemented),
                                   .rx_ctx = ANY_TYPE(not_implemented),
                                   .rx_size_left = ANY_TYPE(not_implemented),
                                   .tx_size_left = ANY_TYPE(not_implemented)};
    static uint64_t opened;
    if (++opened >> DOMAIN_SHIFT != 0)
        refuse("so many endpoints in one rank");
    if ((info->mode & FI_MSG_PREFIX) && info->ep_attr->msg_prefix_size > 0)
        refuse("FI_MSG_PREFIX");
    struct endpoint *endpoint = rl_probe_memory(sizeof *endpoint);
    endpoint->fid =
        (struct fid_ep){.fid = {class, context, &object_ops}, .ops = &ops, .cm = &connection_ops};
    endpoint->id = domain | opened;
    endpoint->info = REAL(fi_dupinfo)(info);
    endpoint->name = new_name(info, endpoint->id);
    endpoint->parents_users = parents_users;
    ++*parents_users;
    TAILQ_INIT(&endpoint->receives);
    LIST_INSERT_HEAD(&endpoints, endpoint, in_process);
    any_opened = true;
    return endpoint;
}

int open_endpoint(struct fid_domain *fid, struct fi_info *info, struct fid_ep **made, void *context)
{
    RL_IN_LIBRARY();
    struct domain *domain = (struct domain *)fid;
    if (info == NULL || info->ep_attr == NULL)
        return -FI_EINVAL;
    carrier();
    struct endpoint *endpoint =
        new_endpoint(FI_CLASS_EP, info, domain->id, &domain->users, context);
    endpoint->domain = domain;
    endpoint->fid.msg = &message_ops;
    endpoint->fid.tagged = &tagged_ops;
    endpoint->fid.rma = &rma_ops;
    endpoint->fid.atomic = &atomic_ops;
    endpoint->least_room = USUAL_LEAST_ROOM;
    endpoint->transmit.default_flags = info->tx_attr != NULL ? info->tx_attr->op_flags : 0;
    endpoint->receive.default_flags = info->rx_attr != NULL ? info->rx_attr->op_flags : 0;
    if (info->handle != NULL && info->handle->fclass == FI_CLASS_CONNREQ)
        adopt_request(endpoint, info->handle);
    *made = &endpoint->fid;
    return 0;
}

int open_passive_endpoint(struct fid_fabric *fabric, struct fi_info *info, struct fid_pep **made,
                          void *context)
{
    RL_IN_LIBRARY();
    if (info == NULL || info->ep_attr == NULL)
        return -FI_EINVAL;
    *made =
        (struct fid_pep *)new_endpoint(FI_CLASS_PEP, info, (uint64_t)rl_own_rank << PROCESS_SHIFT,
                                       &((struct fabric *)fabric)->users, context);
    return 0;
}
