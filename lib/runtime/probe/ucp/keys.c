/* The origin's side of remote access: unpacked keys, and whether an access is allowed. */
#include "probe/ucp/objects.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_KEY = 4096,
    LOWEST_ADDRESS = 65536 /* Linux maps nothing below */
};

static const char ONE_TARGET[] = "A key opens one region of one rank. Keep a key for each rank, "
                                 "and unpack and use it on the endpoint that leads to that rank.";

/* Not through memcpy: the sanitizer would object if these are too few bytes to be a key. */
static struct rl_ucp_key_label label_of(const volatile unsigned char *packed)
{
    struct rl_ucp_key_label label;
    for (size_t i = 0; i < sizeof label; i++)
        ((unsigned char *)&label)[i] = packed[i];
    return label;
}

/* Returns UCP's own part of a labelled key, and sets its region's serial. */
static const void *read_label(const struct rl_ucp_endpoint *endpoint, const unsigned char *packed,
                              uint32_t *serial)
{
    const struct rl_ucp_key_label label = label_of(packed);
    const bool plausible = label.magic == RL_UCP_KEY_MAGIC && label.length <= LONGEST_KEY;
    const struct rl_ucp_key_label due = rl_ucp_label(
        label.serial, label.owner, packed + sizeof label, plausible ? label.length : 0);
    if (memcmp(&label, &due, sizeof label) != 0)
        REFUSE("bad-remote-access",
               "ucp_rkey_pack gives a pointer and a length. The other rank needs all of the bytes "
               "that the pointer leads to, and must have received them before it unpacks.",
               "these bytes are not %s packed key",
               label.magic == due.magic ? "the whole of a" : "a");
    if (endpoint->peer >= 0 && label.owner != endpoint->peer)
        REFUSE("bad-remote-access", ONE_TARGET,
               "a key that rank %d packed is unpacked on the endpoint to rank %d", label.owner,
               endpoint->peer);
    *serial = label.serial;
    return packed + sizeof label;
}

ucs_status_t ucp_ep_rkey_unpack(ucp_ep_h handle, const void *packed, ucp_rkey_h *made)
{
    WRAP(ep_rkey_unpack, handle, packed, made);
    const struct rl_ucp_endpoint *endpoint = rl_ucp_endpoint(handle);
    if (endpoint == NULL)
        return rl_ucp.ep_rkey_unpack(handle, packed, made);
    LOCK(endpoint->worker);
    uint32_t serial = 0;
    if (endpoint->worker->strict)
        packed = read_label(endpoint, packed, &serial);
    rl_ucp_note(endpoint->object.nested);
    const ucs_status_t status = rl_ucp.ep_rkey_unpack(handle, packed, made);
    if (status != UCS_OK)
        return status;
    struct rl_ucp_key *key = rl_ucp_born(&rl_ucp_keys, *made, sizeof *key, endpoint->object.nested);
    *key = (struct rl_ucp_key){.object = key->object,
                               .worker = endpoint->worker,
                               .peer = endpoint->peer,
                               .serial = serial,
                               .exact = serial != 0};
    return UCS_OK;
}

void ucp_rkey_destroy(ucp_rkey_h handle)
{
    WRAP(rkey_destroy, handle);
    struct rl_ucp_key *key = rl_ucp_living(&rl_ucp_keys, handle, "remote key");
    if (key == NULL)
        return rl_ucp.rkey_destroy(handle);
    rl_ucp_worker((ucp_worker_h)key->worker->object.handle.address);
    LOCK(key->worker);
    rl_ucp_note(key->object.nested);
    rl_ucp_died(&key->object);
    rl_ucp_endings++;
    rl_end_exposure(key->direct);
    rl_ucp.rkey_destroy(handle);
}

/* The whole region is mapped here, whichever byte of it was asked for. */
static void watch_directly(struct rl_ucp_key *key, uint64_t address, const void *pointer)
{
    const struct rl_open_region *region = rl_region_by_serial(key->peer, key->serial);
    if (region == NULL || (key->peer == rl_own_block->setup.rank && (uintptr_t)pointer == address))
        return;
    const uint64_t start = (uintptr_t)pointer - (address - region->address);
    key->direct = rl_expose_shared((struct rl_range){start, start + region->length}, key->peer,
                                   region->address);
}

ucs_status_t ucp_rkey_ptr(ucp_rkey_h handle, uint64_t address, void **pointer)
{
    WRAP(rkey_ptr, handle, address, pointer);
    struct rl_ucp_key *key = rl_ucp_living(&rl_ucp_keys, handle, "remote key");
    const ucs_status_t status = rl_ucp.rkey_ptr(handle, address, pointer);
    if (key == NULL)
        return status;
    LOCK(key->worker);
    rl_ucp_note(key->object.nested);
    if (status == UCS_OK && key->exact && key->peer >= 0 && key->direct == NULL)
        watch_directly(key, address, *pointer);
    return status;
}

void rl_ucp_check_keys_left(const struct rl_ucp_worker *worker)
{
    RL_EACH_HANDLE (struct rl_ucp_key, key, &rl_ucp_keys)
        if (key->object.alive && !key->object.nested && key->worker == worker)
            rl_ucp_leaked(key->object.made, "remote key", "ucp_rkey_destroy");
}

struct access {
    int peer;
    uint64_t address;
    uint64_t bytes;
    enum rl_access needs;
};

static bool allows(const struct rl_open_region *region, const struct access *access)
{
    return rl_region_holds(region, access->address, access->bytes) &&
           (region->access & access->needs) == access->needs;
}

/* Of the target's regions, one that allows the access, or else one that it starts in or just after.
 */
static const struct rl_open_region *search(const struct rl_open_region *regions, size_t count,
                                           const struct access *access)
{
    const struct rl_open_region *nearest = NULL;
    for (const struct rl_open_region *region = regions; region < regions + count; region++) {
        if (region->serial == 0 || region->api != RL_API_UCP)
            continue;
        if (allows(region, access))
            return region;
        if (rl_region_holds(region, access->address, 0))
            nearest = region;
    }
    return nearest;
}

static const char *verb(const struct access *access)
{
    return access->needs == RL_MAY_READ ? "read from" : "written to";
}

__attribute__((noreturn)) static void refuse_outside(const struct rl_open_region *region,
                                                     const struct access *access)
{
    if (access->address < LOWEST_ADDRESS)
        REFUSE("bad-remote-access",
               "UCP takes an address in the target's own memory. Send the region's address along "
               "with its key, and add the offset to that.",
               "the remote address %" PRIu64 " looks like an offset", access->address);
    if (region == NULL)
        REFUSE("bad-remote-access",
               "A remote address is one in the target's own memory, within what it has given to "
               "ucp_mem_map and not yet to ucp_mem_unmap.",
               "%" PRIu64 " bytes are %s an address that rank %d does not have mapped",
               access->bytes, verb(access), access->peer);
    REFUSE("bad-remote-access",
           "Offsets and lengths count bytes, from the address that the target gave with its key. "
           "Shared memory lets a stray access through; a network card ends the connection.",
           "%" PRIu64 " bytes are %s offset %" PRId64 " of a region of %" PRIu64
           " bytes on rank %d",
           access->bytes, verb(access), (int64_t)(access->address - region->address),
           region->length, access->peer);
}

static const struct rl_open_region *judge(const struct rl_ucp_key *key, const struct access *access)
{
    size_t count;
    const struct rl_open_region *regions = rl_regions_of(access->peer, &count);
    if (regions == NULL)
        return NULL;
    const struct rl_open_region *found = search(regions, count, access);
    const struct rl_open_region *region =
        key->exact ? rl_region_by_serial(access->peer, key->serial) : found;
    if (key->exact && region == NULL)
        REFUSE("bad-remote-access",
               "The target must keep a region mapped until every origin has flushed its last "
               "access and said so, at a barrier for instance.",
               "rank %d has already unmapped the region that this key opens", access->peer);
    if (region != NULL && allows(region, access))
        return region;
    if (region != NULL && rl_region_holds(region, access->address, access->bytes))
        REFUSE("bad-remote-access",
               "The `prot` field given to ucp_mem_map says what others may do.",
               "rank %d mapped this region without UCP_MEM_MAP_PROT_REMOTE_%s", access->peer,
               access->needs & ~region->access & RL_MAY_WRITE ? "WRITE" : "READ");
    if (found != NULL && found != region && rl_region_holds(found, access->address, access->bytes))
        REFUSE("bad-remote-access", ONE_TARGET,
               "the address is in one of rank %d's regions, and the key is for another",
               access->peer);
    refuse_outside(region, access);
}

uint64_t rl_ucp_check_access(struct rl_ucp_key *key, const struct rl_ucp_endpoint *endpoint,
                             uint64_t address, uint64_t bytes, enum rl_access needs)
{
    if (key == NULL || key->object.nested || endpoint->peer < 0 || bytes == 0)
        return 0;
    if (key->peer != endpoint->peer && key->peer >= 0)
        REFUSE("bad-remote-access", ONE_TARGET,
               "a key for rank %d's memory is used on the endpoint to rank %d", key->peer,
               endpoint->peer);
    const struct access access = {endpoint->peer, address, bytes, needs};
    if (key->region == NULL || key->region->serial != key->serial ||
        !allows(key->region, &access)) {
        key->region = judge(key, &access);
        if (key->region == NULL)
            return 0;
        key->serial = key->region->serial;
    }
    return address - key->region->address;
}
