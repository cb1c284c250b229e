/* Peers as ranks: each rank lists its endpoints' names, and an address vector holds others'. */
#include "probe/ofi/objects.h"

#include <limits.h>
#include <netinet/in.h>
#include <ranklab/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

union name {
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    char text[256];
};

const struct object_class vector_class = {.noun = "address vector"};

static uint64_t digest(uint64_t sum, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = rl_mix(sum, ((const unsigned char *)bytes)[i]);
    return sum;
}

static const char *without_scheme(const char *text)
{
    const char *mark = strstr(text, "://");
    return mark != NULL ? mark + strlen("://") : text;
}

/* Padding is left out. The second name is that of a socket with this port on every interface. */
static void digest_name(uint32_t format, const void *bytes, size_t length, uint64_t names[2])
{
    const union name *name = bytes;
    const bool is_socket =
        format == FI_SOCKADDR || format == FI_SOCKADDR_IN || format == FI_SOCKADDR_IN6;
    if (is_socket && name->v4.sin_family == AF_INET) {
        names[0] = digest(name->v4.sin_port, &name->v4.sin_addr, sizeof name->v4.sin_addr);
        names[1] = digest(name->v4.sin_port, &in6addr_any, sizeof name->v4.sin_addr);
    } else if (is_socket && name->v6.sin6_family == AF_INET6) {
        names[0] = digest(name->v6.sin6_port, &name->v6.sin6_addr, sizeof in6addr_any);
        names[1] = digest(name->v6.sin6_port, &in6addr_any, sizeof in6addr_any);
    } else if (format == FI_ADDR_STR) {
        const char *text = without_scheme(bytes);
        names[0] = names[1] = digest(0, text, strlen(text));
    } else {
        names[0] = names[1] = digest(0, name, length);
    }
}

static void marker_path(char path[PATH_MAX], const char *shared_name)
{
    snprintf(path, PATH_MAX, "%s/" RL_LEFTOVER_PREFIX "%s", getenv(RL_ENV_SHARED), shared_name);
}

/* The shm provider's file outlives a rank that is killed, unless ranklab hears of it. */
static void mark_shared_file(struct endpoint *endpoint, const char *shared_name)
{
    char path[PATH_MAX];
    marker_path(path, shared_name);
    FILE *marker = fopen(path, "we");
    if (marker == NULL)
        return;
    fclose(marker);
    endpoint->shared_name = strdup(shared_name);
}

void release_name(struct endpoint *endpoint)
{
    if (endpoint->shared_name == NULL)
        return;
    char path[PATH_MAX];
    marker_path(path, endpoint->shared_name);
    unlink(path);
    free(endpoint->shared_name);
}

void claim_name(struct endpoint *endpoint)
{
    union name name = {.text = ""};
    size_t length = sizeof name - 1;
    uint64_t names[2];
    if (endpoint->cm.real == NULL ||
        IN_PROVIDER(endpoint->cm.real->getname(endpoint->object.fid, &name, &length)) != 0)
        return;
    const uint32_t format = endpoint->domain->address_format;
    digest_name(format, &name, length, names);
    rl_claim_name(RL_API_OFI, names[0]);
    if (format == FI_ADDR_STR && endpoint->enable_site != 0 && endpoint->shared_name == NULL)
        mark_shared_file(endpoint, without_scheme(name.text));
}

struct peer *new_peer(fi_addr_t address)
{
    struct peer *peer = rl_probe_memory(sizeof *peer);
    peer->address = address;
    peer->rank = RL_PEER_NONE;
    return peer;
}

static struct peer **bucket_of(struct vector *vector, fi_addr_t address)
{
    return &vector->buckets[(address ^ address >> 16 ^ address >> 32) % PEER_BUCKETS];
}

static struct peer *find(struct vector *vector, fi_addr_t address)
{
    struct peer *peer = *bucket_of(vector, address);
    while (peer != NULL && (peer->address != address || peer->insertions == 0))
        peer = peer->next;
    return peer;
}

static struct peer *add(struct vector *vector, fi_addr_t address)
{
    struct peer *peer = find(vector, address);
    if (peer == NULL) {
        peer = new_peer(address);
        peer->next = *bucket_of(vector, address);
        *bucket_of(vector, address) = peer;
    }
    peer->insertions++;
    return peer;
}

struct peer *peer_at(const struct endpoint *endpoint, fi_addr_t address)
{
    if (endpoint->connection != NULL || endpoint->vector == NULL)
        return endpoint->connection;
    return find(endpoint->vector, address);
}

static void ask_for_name(const struct endpoint *endpoint, struct peer *peer)
{
    union name name = {.text = ""};
    size_t length = sizeof name - 1;
    const struct vector *vector = endpoint->vector;
    const int result = IN_PROVIDER(
        peer == endpoint->connection
            ? endpoint->cm.real->getpeer((struct fid_ep *)endpoint->object.fid, &name, &length)
            : vector->ops.real->lookup((struct fid_av *)vector->object.fid, peer->address, &name,
                                       &length));
    peer->named = result == 0 && length < sizeof name;
    if (peer->named)
        digest_name(endpoint->domain->address_format, &name, length, peer->names);
}

__attribute__((noinline)) static void look_up(const struct endpoint *endpoint, struct peer *peer)
{
    if (!peer->named)
        ask_for_name(endpoint, peer);
    for (int i = 0; peer->named && i < 2 && peer->rank == RL_PEER_NONE; i++)
        peer->rank = rl_owner_of(RL_API_OFI, peer->names[i]);
}

/* A well-known address may be inserted before its owner is up, so this asks until it is. */
int rank_of(const struct endpoint *endpoint, struct peer *peer)
{
    if (peer != NULL && peer->rank == RL_PEER_NONE)
        look_up(endpoint, peer);
    return peer != NULL ? peer->rank : RL_PEER_NONE;
}

/* Not every provider can look a string up again, so it is taken as it goes in. */
static void add_all(struct vector *vector, const fi_addr_t *addresses, size_t count,
                    const char *strings)
{
    lock_records();
    for (size_t i = 0; i < count; i++) {
        struct peer *peer = addresses[i] != FI_ADDR_NOTAVAIL ? add(vector, addresses[i]) : NULL;
        if (strings == NULL || without_scheme(strings) == strings) {
            strings = NULL;
            continue;
        }
        if (peer != NULL) {
            digest_name(FI_ADDR_STR, strings, 0, peer->names);
            peer->named = true;
        }
        strings += strlen(strings) + 1;
    }
    unlock_records();
}

/* A table's indices go without saying, so a program need not ask for them. The probe does. */
static fi_addr_t *room_for(const struct vector *vector, fi_addr_t *given, size_t count)
{
    return given != NULL || !vector->is_complete ? given : rl_probe_memory(count * sizeof *given);
}

static int inserted(struct vector *vector, int result, fi_addr_t *addresses, const fi_addr_t *given,
                    size_t count, const char *strings)
{
    if (result > 0 && addresses != NULL && provider_depth == 0)
        add_all(vector, addresses, count, strings);
    if (addresses != given)
        free(addresses);
    return result;
}

static int insert(struct fid_av *av, const void *names, size_t count, fi_addr_t *given,
                  uint64_t flags, void *context)
{
    struct vector *vector = RECORD_OF(av->ops, struct vector, ops);
    note(SITE("fi_av_insert"));
    fi_addr_t *addresses = room_for(vector, given, count);
    const int result =
        IN_PROVIDER(vector->ops.real->insert(av, names, count, addresses, flags, context));
    return inserted(vector, result, addresses, given, count,
                    vector->address_format == FI_ADDR_STR ? names : NULL);
}

static int insert_service(struct fid_av *av, const char *node, const char *service,
                          fi_addr_t *given, uint64_t flags, void *context)
{
    struct vector *vector = RECORD_OF(av->ops, struct vector, ops);
    note(SITE("fi_av_insertsvc"));
    fi_addr_t *address = room_for(vector, given, 1);
    const int result =
        IN_PROVIDER(vector->ops.real->insertsvc(av, node, service, address, flags, context));
    return inserted(vector, result, address, given, 1, NULL);
}

static int insert_range(struct fid_av *av, const char *node, size_t nodes, const char *service,
                        size_t services, fi_addr_t *given, uint64_t flags, void *context)
{
    struct vector *vector = RECORD_OF(av->ops, struct vector, ops);
    note(SITE("fi_av_insertsym"));
    fi_addr_t *addresses = room_for(vector, given, nodes * services);
    const int result = IN_PROVIDER(
        vector->ops.real->insertsym(av, node, nodes, service, services, addresses, flags, context));
    return inserted(vector, result, addresses, given, nodes * services, NULL);
}

/* Some providers count insertions, so that an address which went in twice outlives a removal. */
static int remove_addresses(struct fid_av *av, fi_addr_t *addresses, size_t count, uint64_t flags)
{
    struct vector *vector = RECORD_OF(av->ops, struct vector, ops);
    const uint32_t site = SITE("fi_av_remove");
    note(site);
    if (site != 0) {
        lock_records();
        for (size_t i = 0; i < count; i++) {
            struct peer *peer = find(vector, addresses[i]);
            if (peer != NULL)
                peer->insertions--;
        }
        unlock_records();
    }
    return IN_PROVIDER(vector->ops.real->remove(av, addresses, count, flags));
}

void adopt_vector(struct fid_av *av, const struct domain *domain, const struct fi_av_attr *attr,
                  uint32_t site)
{
    struct vector *vector = adopt(&av->fid, &vector_class, sizeof *vector, site);
    vector->address_format = domain->address_format;
    vector->is_complete = attr->name == NULL && attr->rx_ctx_bits == 0 && !(attr->flags & FI_EVENT);
    if (TAKE_OVER(vector->ops, av->ops)) {
        vector->ops.own.insert = insert;
        vector->ops.own.insertsvc = insert_service;
        vector->ops.own.insertsym = insert_range;
        vector->ops.own.remove = remove_addresses;
    }
}
