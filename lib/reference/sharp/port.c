/*
 * A UCP worker that must outlive its peers. The start-up is lab 6's, with the registry as the
 * out-of-band road, since a switch is no MPI rank. The waiting differs: a loop that only made
 * progress would wait for ever for a switch that has died, so each also looks at the registry.
 */
#include "sharp/port.h"

#include "base/clock.h"
#include "sim/machine.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_INTERVAL (10 * RL_MILLISECOND)
#define SPIN_TIME (200 * RL_MICROSECOND)
#define LONGEST_NAP (2 * RL_MILLISECOND)
#define TIME_TO_DIE RL_SECOND
enum {
    IDLE_TIME_PER_NAP = 8 /* so a nap adds at most an eighth to any wait */
};

static const char *own_kind(const struct port *port)
{
    return port->registry.self < port->registry.tree.hosts ? "host" : "switch";
}

static rl_status give_up(struct port *port, const char *what, const char *why)
{
    return registry_fail(&port->registry, "%s %d (software model) %s: %s", own_kind(port),
                         port->registry.self, what, why);
}

/*
 * A fragment is sent only when its slot is free, so it need never wait for a rendezvous. That
 * also keeps a receiver from reading the memory of a sender that has died, at which UCX aborts.
 */
static ucs_status_t make_worker(struct port *port)
{
    const ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_TAG};
    ucp_config_t *config;
    ucs_status_t status = ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    status = ucp_config_modify(config, "RNDV_THRESH", "inf");
    if (status == UCS_OK)
        status = ucp_init(&params, config, &port->context);
    ucp_config_release(config);
    if (status == UCS_OK)
        status = ucp_worker_create(port->context, &(ucp_worker_params_t){0}, &port->worker);
    return status;
}

rl_status port_open(struct port *port)
{
    ucp_address_t *address;
    size_t length;
    ucs_status_t status = make_worker(port);
    if (status == UCS_OK)
        status = ucp_worker_get_address(port->worker, &address, &length);
    if (status != UCS_OK)
        return give_up(port, "cannot start UCP", ucs_status_string(status));
    const int trouble = registry_join(&port->registry, address, length) ? 0 : errno;
    ucp_worker_release_address(port->worker, address);
    port->active_at = rl_now();
    if (trouble == 0)
        return RL_OK;
    return give_up(port, "cannot join the tree",
                   trouble == EEXIST ? "a tree can be opened only once" : strerror(trouble));
}

/*
 * No endpoint is closed first, as lab 6 would have it: that flushes, and a dead peer never answers.
 */
void port_close(struct port *port)
{
    if (port->worker != NULL)
        ucp_worker_destroy(port->worker);
    if (port->context != NULL)
        ucp_cleanup(port->context);
    port->worker = NULL;
    port->context = NULL;
}

/* A connection can break a moment before the lock of the process that died is dropped. */
rl_status port_fail(struct port *port, ucs_status_t status)
{
    for (const uint64_t end = rl_now() + TIME_TO_DIE; rl_now() < end; rl_sleep(CHECK_INTERVAL))
        if (registry_check(&port->registry) != RL_OK)
            return RL_ERR_TRANSPORT;
    return give_up(port, "has lost a link", ucs_status_string(status));
}

rl_status port_connect(struct port *port, int process, ucp_ep_h *endpoint)
{
    void *address = registry_address(&port->registry, process, &(size_t){0});
    const ucp_ep_params_t peer = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                  .address = address};
    const ucs_status_t status =
        address != NULL ? ucp_ep_create(port->worker, &peer, endpoint) : UCS_ERR_IO_ERROR;
    free(address);
    return status == UCS_OK ? RL_OK : port_fail(port, status);
}

/*
 * A tree has many more processes than a laptop has cores, and most of them are waiting. The longer
 * one has been idle the longer it sleeps, so that the one with work gets the core. On a modelled
 * machine none competes for a core, and a nap would only make the answer late.
 */
static void rest(uint64_t idle_time)
{
    const uint64_t nap = idle_time / IDLE_TIME_PER_NAP;
    if (idle_time < SPIN_TIME || getenv(RL_ENV_MODELLED) != NULL)
        sched_yield();
    else
        rl_sleep(nap < LONGEST_NAP ? nap : LONGEST_NAP);
}

bool port_poll(struct port *port)
{
    const bool moved = ucp_worker_progress(port->worker) > 0;
    const uint64_t now = rl_now();
    if (moved)
        port->active_at = now;
    else
        rest(now - port->active_at);
    if (now - port->checked_at < CHECK_INTERVAL)
        return false;
    port->checked_at = now;
    return true;
}

ucs_status_ptr_t port_send(struct port *port, ucp_ep_h endpoint, union header header,
                           const void *data, size_t bytes)
{
    /* A UCP receive names no sender, so the tag does. */
    header.sender = (uint64_t)port->registry.self;
    port->active_at = rl_now();
    return ucp_tag_send_nbx(endpoint, data, bytes, header.tag, &NO_OPTIONS);
}
