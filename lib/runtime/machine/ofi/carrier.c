/*
 * Providers differ in how they treat a message that has no receive, and some then need its sender.
 * So a sender offers each message through shared memory, and the receiver's real progress makes
 * room for it and receives it at once.
 */
#include "machine/ofi/carrier.h"

#include "trace/block.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    QUEUE_LENGTH = 32 /* one operation is under way at a time, so more would only take memory */
};

enum offer {
    NO_OFFER,
    OFFERED,
    BEING_TAKEN
};

struct shared_carrier {
    bool is_open;
    char name[256];
    _Atomic enum offer offer;
    uint64_t label;
    struct carried_message head;
};

static struct {
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *vector;
    struct fid_cq *queue;
    struct fid_ep *endpoint;
    struct shared_carrier *shared;
    fi_addr_t *addresses; /* by process, each 1 more than it is; 0 until it is needed */
    char marker[PATH_MAX];
    struct fi_context2 receiving, performing;
    bool is_performed;
    int error;
} own;

static void require(ssize_t result, const char *call)
{
    if (result != 0)
        rl_cannot_model("Leave FI_PROVIDER unset, or let it allow tcp.",
                        "libfabric cannot carry the modelled machine's bytes: %s gives \"%s\"",
                        call, REAL(fi_strerror)((int)labs(result)));
}

#define REQUIRE(function, ...) require(function(__VA_ARGS__), #function)

static struct shared_carrier *carrier_of(int process)
{
    return rl_shared_object(name_in(SHARED_CARRIER, (uint64_t)process),
                            sizeof(struct shared_carrier));
}

/* The provider makes no difference to modelled time, so it is the quickest that is allowed. */
static void choose_provider(void)
{
    static const char *const providers[] = {"shm", "tcp", "net", "sockets", "udp"};
    struct fi_info *hints = REAL(fi_dupinfo)(NULL);
    require(hints != NULL ? 0 : FI_ENOMEM, "fi_allocinfo");
    hints->caps = FI_MSG | FI_RMA | FI_ATOMIC;
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = FI_EP_RDM;
    hints->domain_attr->mr_mode = FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY;
    hints->tx_attr->size = hints->rx_attr->size = QUEUE_LENGTH;
    int result = -FI_ENODATA;
    /* As a carrier of remote accesses, the shm of libfabric 1.11 crashes. */
    const size_t first = FI_VERSION(FI_MAJOR_VERSION, FI_MINOR_VERSION) < FI_VERSION(1, 12);
    for (size_t i = first; result != 0 && i < sizeof providers / sizeof *providers; i++) {
        hints->fabric_attr->prov_name = (char *)providers[i];
        result = REAL(fi_getinfo)(FI_VERSION(1, 9), NULL, NULL, 0, hints, &own.info);
    }
    hints->fabric_attr->prov_name = NULL;
    REAL(fi_freeinfo)(hints);
    require(result, "fi_getinfo");
    own.info->tx_attr->size = own.info->rx_attr->size = QUEUE_LENGTH;
}

struct fid_domain *carrier_domain(void)
{
    if (own.domain != NULL)
        return own.domain;
    choose_provider();
    require(REAL(fi_fabric)(own.info->fabric_attr, &own.fabric, NULL), "fi_fabric");
    REQUIRE(fi_domain, own.fabric, own.info, &own.domain, NULL);
    return own.domain;
}

bool carrier_takes_addresses(void)
{
    return own.info->domain_attr->mr_mode & FI_MR_VIRT_ADDR;
}

static struct carried_message *room_for(const struct carried_message *head)
{
    struct carried_message *message = rl_probe_memory(sizeof *message + head->size);
    *message = *head;
    return message;
}

static void take_offer(void)
{
    struct carried_message *message = room_for(&own.shared->head);
    own.shared->label = (uintptr_t)message;
    own.shared->offer = message->size > 0 ? BEING_TAKEN : NO_OFFER;
    if (message->size > 0)
        REQUIRE(fi_recv, own.endpoint, message->bytes, message->size, NULL, FI_ADDR_UNSPEC,
                &own.receiving);
}

static void progress_really(void)
{
    if (own.endpoint == NULL)
        return;
    if (own.shared->offer == OFFERED)
        take_offer();
    struct fi_cq_err_entry entry = {0};
    ssize_t found = fi_cq_read(own.queue, &entry, 1);
    if (found == -FI_EAVAIL)
        found = fi_cq_readerr(own.queue, &entry, 0);
    if (found == 1 && entry.op_context == &own.receiving) {
        require(entry.err, "fi_recv");
        own.shared->offer = NO_OFFER;
    } else if (found == 1 && entry.op_context == &own.performing) {
        own.error = abs(entry.err);
        own.is_performed = true;
    }
}

/* The shm provider's file outlives a rank that is killed, unless ranklab hears of it. */
static void mark_shared_file(const char *name)
{
    const char *scheme_end = strstr(name, "://");
    if (own.info->addr_format != FI_ADDR_STR || scheme_end == NULL)
        return;
    snprintf(own.marker, sizeof own.marker, "%s/" RL_LEFTOVER_PREFIX "%s", getenv(RL_ENV_SHARED),
             scheme_end + strlen("://"));
    FILE *marker = fopen(own.marker, "we");
    if (marker != NULL)
        fclose(marker);
}

struct fid_ep *carrier(void)
{
    if (own.endpoint != NULL)
        return own.endpoint;
    const size_t processes = (size_t)rl_own_plan->processes;
    struct fid_domain *domain = carrier_domain();
    own.shared = carrier_of(rl_own_rank);
    own.addresses = rl_probe_memory(processes * sizeof *own.addresses);
    REQUIRE(fi_av_open, domain, &(struct fi_av_attr){.type = FI_AV_TABLE, .count = processes},
            &own.vector, NULL);
    REQUIRE(fi_cq_open, domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_CONTEXT}, &own.queue,
            NULL);
    REQUIRE(fi_endpoint, domain, own.info, &own.endpoint, NULL);
    REQUIRE(fi_ep_bind, own.endpoint, &own.vector->fid, 0);
    REQUIRE(fi_ep_bind, own.endpoint, &own.queue->fid, FI_TRANSMIT | FI_RECV);
    REQUIRE(fi_enable, own.endpoint);
    REQUIRE(fi_getname, &own.endpoint->fid, own.shared->name, &(size_t){sizeof own.shared->name});
    mark_shared_file(own.shared->name);
    own.shared->is_open = true;
    rl_add_real_progress(progress_really);
    return own.endpoint;
}

void close_carrier(void)
{
    if (own.endpoint == NULL)
        return;
    own.shared->is_open = false;
    fi_close(&own.endpoint->fid);
    own.endpoint = NULL;
    if (*own.marker != '\0')
        unlink(own.marker);
}

static fi_addr_t real_address(int process)
{
    if (own.addresses[process] == 0) {
        fi_addr_t address;
        const int count = fi_av_insert(own.vector, carrier_of(process)->name, 1, &address, 0, NULL);
        require(count == 1 ? 0 : FI_EADDRNOTAVAIL, "fi_av_insert");
        own.addresses[process] = address + 1;
    }
    return own.addresses[process] - 1;
}

struct performance {
    real_operation *issue; /* NULL once the carrier has taken it */
    const void *argument;
    fi_addr_t address;
};

static bool is_performed(void *context)
{
    struct performance *performance = context;
    if (performance->issue == NULL)
        return own.is_performed;
    const ssize_t result =
        performance->issue(performance->argument, performance->address, &own.performing);
    if (result == -FI_EAGAIN)
        return false;
    performance->issue = NULL;
    own.error = (int)-result;
    return own.is_performed = result != 0;
}

int perform_really(int process, real_operation *issue, const void *argument)
{
    if (!carrier_of(process)->is_open)
        return FI_ECONNRESET;
    rl_progress_until(is_performed, &(struct performance){issue, argument, real_address(process)},
                      process);
    return own.error;
}

static ssize_t issue_send(const void *argument, fi_addr_t address, void *context)
{
    const struct iovec *bytes = argument;
    return fi_send(own.endpoint, bytes->iov_base, bytes->iov_len, NULL, address, context);
}

static bool is_taken(void *peer)
{
    return ((struct shared_carrier *)peer)->offer == NO_OFFER;
}

uint64_t send_really(int process, const struct carried_message *head, const void *bytes)
{
    if (process == rl_own_rank) { /* libfabric 1.11's shm loses a long one to itself */
        struct carried_message *message = room_for(head);
        if (head->size > 0)
            memcpy(message->bytes, bytes, head->size);
        return (uintptr_t)message;
    }
    struct shared_carrier *peer = carrier_of(process);
    if (!peer->is_open)
        return 0;
    peer->head = *head;
    peer->offer = OFFERED;
    if (head->size > 0)
        require(perform_really(process, issue_send, &(struct iovec){(void *)bytes, head->size}),
                "fi_send");
    rl_progress_until(is_taken, peer, process);
    return peer->label;
}
