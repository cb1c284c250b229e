/* Address vectors. Of either type, an address is an index. */
#include "machine/ofi/objects.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

/* A name that is there already keeps its address. Otherwise it takes the first that is free. */
static fi_addr_t insert_one(struct vector *vector, const struct name *name)
{
    const uint64_t id = owner_of(name);
    size_t place = vector->count;
    for (size_t i = vector->count; i-- > 0;) {
        struct peer *peer = &vector->peers[i];
        if (peer->insertions == 0) {
            place = i;
        } else if (peer->id == id && memcmp(peer->name.bytes, name->bytes, name->length) == 0) {
            peer->insertions++;
            return i;
        }
    }
    if (place == vector->count) {
        struct peer *peers = realloc(vector->peers, (place + 1) * sizeof *peers);
        if (peers == NULL)
            return FI_ADDR_NOTAVAIL;
        vector->peers = peers;
        vector->count++;
    }
    vector->peers[place] = (struct peer){*name, id, 1};
    return place;
}

static int insert(struct fid_av *fid, const void *names, size_t count, fi_addr_t *addresses,
                  uint64_t flags, void *context)
{
    RL_IN_LIBRARY();
    struct vector *vector = (struct vector *)fid;
    int inserted = 0;
    for (size_t i = 0; i < count; i++) {
        const struct name name = name_at(names, vector->domain->address_format);
        const fi_addr_t address = name.length > 0 ? insert_one(vector, &name) : FI_ADDR_NOTAVAIL;
        names = (const char *)names + (name.length > 0 ? name.length : sizeof name.socket);
        inserted += address != FI_ADDR_NOTAVAIL;
        if (addresses != NULL)
            addresses[i] = address;
        if (flags & FI_SYNC_ERR)
            ((int *)context)[i] = address != FI_ADDR_NOTAVAIL ? 0 : FI_EINVAL;
    }
    return inserted;
}

static int insert_service(struct fid_av *fid, const char *node, const char *service,
                          fi_addr_t *address, uint64_t flags, void *context)
{
    (void)node;
    char *end;
    const unsigned long port = service != NULL ? strtoul(service, &end, 10) : 0;
    if (((struct vector *)fid)->domain->address_format == FI_ADDR_STR)
        return -FI_ENOSYS;
    if (port == 0 || port > UINT16_MAX || *end != '\0')
        return -FI_EINVAL;
    const struct sockaddr_in name = {.sin_family = AF_INET,
                                     .sin_port = htons((uint16_t)port),
                                     .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return insert(fid, &name, 1, address, flags, context);
}

DEFINE_REFUSAL(refuse_ranges, "fi_av_insertsym")
DEFINE_REFUSAL(refuse_sets, "libfabric's collectives")

static struct peer *find(const struct vector *vector, fi_addr_t address)
{
    const bool is_there = address < vector->count && vector->peers[address].insertions > 0;
    return is_there ? &vector->peers[address] : NULL;
}

/* A well-known name may be inserted before its owner is up. */
const struct peer *peer_at(struct vector *vector, fi_addr_t address)
{
    struct peer *peer = find(vector, address);
    if (peer != NULL && peer->id == 0)
        peer->id = owner_of(&peer->name);
    return peer;
}

fi_addr_t address_of(struct vector *vector, uint64_t id)
{
    for (fi_addr_t address = 0; vector != NULL && address < vector->count; address++) {
        const struct peer *peer = peer_at(vector, address);
        if (peer != NULL && peer->id == id)
            return address;
    }
    return FI_ADDR_NOTAVAIL;
}

static int remove_addresses(struct fid_av *fid, fi_addr_t *addresses, size_t count, uint64_t flags)
{
    (void)flags;
    for (size_t i = 0; i < count; i++) {
        struct peer *peer = find((struct vector *)fid, addresses[i]);
        if (peer == NULL)
            return -FI_EINVAL;
        peer->insertions--;
    }
    return 0;
}

static int look_up(struct fid_av *fid, fi_addr_t address, void *bytes, size_t *length)
{
    const struct peer *peer = find((struct vector *)fid, address);
    if (peer == NULL)
        return -FI_EINVAL;
    give_name(&peer->name, bytes, length);
    return 0;
}

static const char *to_text(struct fid_av *fid, const void *bytes, char *text, size_t *length)
{
    const struct name name = name_at(bytes, ((struct vector *)fid)->domain->address_format);
    const char *host =
        name.socket.sin_family == AF_INET ? inet_ntoa(name.socket.sin_addr) : "[::1]";
    *length = 1 + (size_t)(name.is_text ? snprintf(text, *length, "%s", name.bytes)
                                        : snprintf(text, *length, "fi_sockaddr_in://%s:%d", host,
                                                   ntohs(name.socket.sin_port)));
    return text;
}

static int close_vector(struct fid *fid)
{
    struct vector *vector = (struct vector *)fid;
    if (vector->users > 0)
        return -FI_EBUSY;
    vector->domain->users--;
    free(vector->peers);
    vector->peers = NULL;
    vector->count = 0;
    return 0;
}

int open_vector(struct fid_domain *domain, struct fi_av_attr *attr, struct fid_av **made,
                void *context)
{
    static struct fi_ops object_ops = OBJECT_OPS(close_vector, not_implemented, not_implemented);
    static struct fi_ops_av ops = {.size = offsetof(struct fi_ops_av, av_set) + sizeof(void *),
                                   .insert = insert,
                                   .insertsvc = insert_service,
                                   .insertsym = ANY_TYPE(refuse_ranges),
                                   .remove = remove_addresses,
                                   .lookup = look_up,
                                   .straddr = to_text,
                                   .av_set = ANY_TYPE(refuse_sets)};
    if (attr == NULL)
        return -FI_EINVAL;
    if (attr->name != NULL || (attr->flags & FI_EVENT))
        refuse("address vectors that are shared or asynchronous");
    if (attr->type == FI_AV_UNSPEC)
        attr->type = FI_AV_TABLE;
    struct vector *vector = rl_probe_memory(sizeof *vector);
    vector->fid = (struct fid_av){{FI_CLASS_AV, context, &object_ops}, &ops};
    vector->domain = (struct domain *)domain;
    vector->domain->users++;
    *made = &vector->fid;
    return 0;
}
