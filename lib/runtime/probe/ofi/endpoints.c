/* An endpoint's steps: opened, bound, enabled, closed. */
#include "probe/ofi/transfers.h"

#include <string.h>

static const char STEPS[] = "The order is fi_endpoint, then fi_ep_bind for the address vector and "
                            "for the completion queue (FI_TRANSMIT | FI_RECV), then fi_enable.";

static void watch_tables(struct endpoint *endpoint);

static struct endpoint *endpoint_of(const struct fid *fid)
{
    return (struct endpoint *)RECORD_OF(fid->ops, struct object, ops);
}

static void bind_direction(struct direction *direction, struct queue *queue, uint64_t flags)
{
    direction->queue = queue;
    direction->is_selective = flags & FI_SELECTIVE_COMPLETION;
}

static void make_opaque(struct endpoint *endpoint)
{
    endpoint->is_opaque = true;
    rl_raise_flags(RL_STATE_UNMODELLED);
}

static void bind_counter(struct endpoint *endpoint, struct counter *counter, uint64_t flags)
{
    static const uint64_t kinds[COUNTED_KINDS] = {FI_SEND, FI_RECV, FI_READ, FI_WRITE};
    for (size_t i = 0; i < COUNTED_KINDS; i++)
        if (flags & kinds[i])
            endpoint->counters[i] = counter;
    endpoint->transmit.has_counter |= (flags & (FI_SEND | FI_READ | FI_WRITE)) != 0;
    endpoint->receive.has_counter |= (flags & FI_RECV) != 0;
    if (counter != NULL && (flags & (FI_REMOTE_READ | FI_REMOTE_WRITE))) {
        counter->counts_remote_accesses = true;
        count_remote_accesses(endpoint->domain, flags);
    }
}

static void note_binding(struct endpoint *endpoint, const struct fid *bound, uint64_t flags)
{
    if (bound->fclass == FI_CLASS_AV)
        endpoint->vector = record_of(bound, &vector_class);
    if (bound->fclass == FI_CLASS_CQ && (flags & FI_TRANSMIT))
        bind_direction(&endpoint->transmit, record_of(bound, &queue_class), flags);
    if (bound->fclass == FI_CLASS_CQ && (flags & FI_RECV))
        bind_direction(&endpoint->receive, record_of(bound, &queue_class), flags);
    if (bound->fclass == FI_CLASS_CNTR)
        bind_counter(endpoint, record_of(bound, &counter_class), flags);
    endpoint->fast_forms = 0;
    if (bound->fclass == FI_CLASS_SRX_CTX || bound->fclass == FI_CLASS_STX_CTX)
        make_opaque(endpoint);
}

static int bind_object(struct fid *fid, struct fid *bound, uint64_t flags)
{
    struct endpoint *endpoint = endpoint_of(fid);
    const uint32_t site = SITE("fi_ep_bind");
    note(site);
    if (site != 0 && endpoint->enable_site != 0 &&
        (bound->fclass == FI_CLASS_AV || bound->fclass == FI_CLASS_CQ))
        rl_reportf((struct rl_report){.kind = "call-order",
                                      .advice = STEPS,
                                      .site = site,
                                      .other_site = endpoint->enable_site,
                                      .other_note = "has already enabled it"},
                   "an endpoint is bound after it has been enabled");
    const int result = IN_PROVIDER(endpoint->object.ops.real->bind(fid, bound, flags));
    if (result == 0 && site != 0)
        note_binding(endpoint, bound, flags);
    watch_tables(endpoint);
    return result;
}

static bool can_complete(const struct direction *direction)
{
    return direction->queue != NULL || direction->has_counter;
}

static int enable(struct endpoint *endpoint, void *argument, uint32_t site)
{
    note(site);
    if (endpoint->connection == NULL && endpoint->vector == NULL)
        rl_refuse(site, "call-order", STEPS,
                  "an endpoint is enabled before an address vector is bound to it");
    /* One that is only ever a target needs no queue, if its provider agrees. */
    const int result =
        IN_PROVIDER(endpoint->object.ops.real->control(endpoint->object.fid, FI_ENABLE, argument));
    const bool sends = can_complete(&endpoint->transmit),
               receives = can_complete(&endpoint->receive);
    if (result != 0 && !(sends && receives)) {
        const char *lacking = "";
        if (sends)
            lacking = " for receives";
        else if (receives)
            lacking = " for sends";
        rl_refuse(site, "call-order", STEPS,
                  "an endpoint is enabled before a completion queue is bound to it%s", lacking);
    }
    if (result == 0) {
        endpoint->enable_site = site;
        claim_name(endpoint);
    }
    return result;
}

static int control(struct fid *fid, int command, void *argument)
{
    struct endpoint *endpoint = endpoint_of(fid);
    const int result =
        command == FI_ENABLE && provider_depth == 0
            ? enable(endpoint, argument, SITE("fi_enable"))
            : IN_PROVIDER(endpoint->object.ops.real->control(fid, command, argument));
    if (result == 0 && command == FI_SETOPSFLAG) {
        const uint64_t flags = *(const uint64_t *)argument;
        (flags & FI_TRANSMIT ? &endpoint->transmit : &endpoint->receive)->default_flags = flags;
    }
    endpoint->fast_forms = 0;
    if (result == 0 && command == FI_ALIAS)
        make_opaque(endpoint);
    watch_tables(endpoint);
    return result;
}

static ssize_t cancel(struct fid *fid, void *context)
{
    const struct endpoint *endpoint = endpoint_of(fid);
    const uint32_t site = SITE("fi_cancel");
    if (site == 0)
        return endpoint->ops.real->cancel(fid, context);
    note(site);
    struct operation *chosen = NULL;
    lock_records();
    EACH_OPERATION (operation)
        if (operation->endpoint == endpoint && operation->queue != NULL &&
            operation->context == context && (chosen == NULL || chosen->is_cancelled))
            chosen = operation;
    if (chosen != NULL)
        chosen->is_cancelled = true;
    const ssize_t result =
        IN_PROVIDER(endpoint->ops.real->cancel(fid, chosen != NULL ? chosen : context));
    unlock_records();
    return result;
}

/* A name may change up to these calls, and the other side may use it as soon as they are made. */
static int get_name(struct fid *fid, void *name, size_t *length)
{
    struct endpoint *endpoint = endpoint_of(fid);
    const uint32_t site = SITE("fi_getname");
    note(site);
    if (site != 0 && endpoint->enable_site == 0)
        claim_name(endpoint);
    return IN_PROVIDER(endpoint->cm.real->getname(fid, name, length));
}

static int connect_to(struct fid_ep *ep, const void *name, const void *data, size_t length)
{
    struct endpoint *endpoint = endpoint_of(&ep->fid);
    const int result = IN_PROVIDER(endpoint->cm.real->connect(ep, name, data, length));
    claim_name(endpoint);
    return result;
}

static int accept_from(struct fid_ep *ep, const void *data, size_t length)
{
    struct endpoint *endpoint = endpoint_of(&ep->fid);
    claim_name(endpoint);
    return IN_PROVIDER(endpoint->cm.real->accept(ep, data, length));
}

/* A provider may leave out the table of a capability, whose use should be a finding, not a crash.
 */
static void fill_gaps(struct fid_ep *ep)
{
    static union {
        struct fi_ops_msg msg;
        struct fi_ops_tagged tagged;
        struct fi_ops_rma rma;
        struct fi_ops_atomic atomic;
    } none;
    ep->msg = ep->msg != NULL ? ep->msg : &none.msg;
    ep->tagged = ep->tagged != NULL ? ep->tagged : &none.tagged;
    ep->rma = ep->rma != NULL ? ep->rma : &none.rma;
    ep->atomic = ep->atomic != NULL ? ep->atomic : &none.atomic;
}

/* Some providers swap in faster tables once they know how the endpoint will be used. */
static void watch_tables(struct endpoint *endpoint)
{
    struct fid_ep *ep = (struct fid_ep *)endpoint->object.fid;
    fill_gaps(ep);
    if (TAKE_OVER(endpoint->ops, ep->ops))
        endpoint->ops.own.cancel = cancel;
    if (TAKE_OVER(endpoint->cm, ep->cm)) {
        endpoint->cm.own.getname = get_name;
        endpoint->cm.own.connect = connect_to;
        endpoint->cm.own.accept = accept_from;
    }
    if (TAKE_OVER(endpoint->msg, ep->msg))
        watch_messages(&endpoint->msg.own);
    if (TAKE_OVER(endpoint->tagged, ep->tagged))
        watch_tagged(&endpoint->tagged.own);
    if (TAKE_OVER(endpoint->rma, ep->rma))
        watch_rma(&endpoint->rma.own);
    if (TAKE_OVER(endpoint->atomic, ep->atomic))
        watch_atomics(&endpoint->atomic.own);
}

static void closing(struct object *object)
{
    const struct endpoint *endpoint = (struct endpoint *)object;
    report_refusals(endpoint, RL_WARNING);
    lock_records();
    abandon_operations(endpoint);
    unlock_records();
}

static void closed(struct object *object)
{
    release_name((struct endpoint *)object);
}

static bool is_provided_by(const struct fi_info *info, const char *provider)
{
    const char *name = info->fabric_attr != NULL ? info->fabric_attr->prov_name : NULL;
    return name != NULL && strncmp(name, provider, strlen(provider)) == 0;
}

static bool needs_no_hardware(const struct fi_info *info)
{
    static const char *const providers[] = {"tcp", "shm", "net", "udp", "sockets"};
    for (size_t i = 0; i < sizeof providers / sizeof *providers; i++)
        if (is_provided_by(info, providers[i]))
            return true;
    return false;
}

static size_t context_bytes_for(uint64_t mode)
{
    if (mode & FI_CONTEXT2)
        return sizeof(struct fi_context2);
    return mode & FI_CONTEXT ? sizeof(struct fi_context) : 0;
}

void adopt_endpoint(struct fid_ep *ep, struct domain *domain, const struct fi_info *info,
                    uint32_t site)
{
    static const struct object_class class = {"endpoint", closing, closed};
    struct endpoint *endpoint = adopt(&ep->fid, &class, sizeof *endpoint, site);
    endpoint->object.ops.own.bind = bind_object;
    endpoint->object.ops.own.control = control;
    endpoint->domain = domain;
    endpoint->caps = info->caps;
    endpoint->context_bytes = context_bytes_for(info->mode);
    endpoint->takes_any_memory =
        needs_no_hardware(info) && !(domain->mr_mode & FI_MR_LOCAL) && !(info->caps & FI_HMEM);
    endpoint->counts_fetches_as_writes = is_provided_by(info, "sockets");
    if (info->tx_attr != NULL) {
        endpoint->transmit.default_flags = info->tx_attr->op_flags;
        endpoint->order = info->tx_attr->msg_order;
        endpoint->inject_bytes = info->tx_attr->inject_size;
    }
    if (info->rx_attr != NULL)
        endpoint->receive.default_flags = info->rx_attr->op_flags;
    if (info->ep_attr != NULL && (info->mode & FI_MSG_PREFIX))
        endpoint->prefix_bytes = info->ep_attr->msg_prefix_size;
    if (info->ep_attr != NULL && info->ep_attr->type == FI_EP_MSG)
        endpoint->connection = new_peer(FI_ADDR_UNSPEC);
    watch_tables(endpoint);
}
