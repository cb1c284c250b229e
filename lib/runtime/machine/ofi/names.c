/* Endpoints' names have their provider's form, but are only entries in a table that all share. */
#include "machine/ofi/objects.h"

#include <inttypes.h>
#include <ranklab/random.h>
#include <stdio.h>

enum {
    FIRST_FREE_PORT = 32768
};

struct name name_at(const void *bytes, uint32_t format)
{
    struct name name = {.is_text = format == FI_ADDR_STR};
    sa_family_t family = AF_UNSPEC;
    if (bytes != NULL && !name.is_text)
        memcpy(&family, bytes, sizeof family);
    if (bytes != NULL && name.is_text && strlen(bytes) < sizeof name.bytes)
        name.length = strlen(bytes) + 1;
    else if (family == AF_INET)
        name.length = sizeof(struct sockaddr_in);
    else if (family == AF_INET6)
        name.length = sizeof(struct sockaddr_in6);
    if (name.length > 0)
        memcpy(name.bytes, bytes, name.length);
    return name;
}

/* All ranks are on one real host, so a port is name enough. It is at one place in both families. */
static uint64_t key_of(const struct name *name)
{
    if (!name->is_text)
        return name_in(SHARED_NAME, name->socket.sin_port);
    const char *scheme_end = strstr(name->bytes, "://");
    uint64_t sum = 0;
    for (const char *each = scheme_end != NULL ? scheme_end : name->bytes; *each != '\0'; each++)
        sum = rl_mix(sum, (unsigned char)*each);
    return name_in(SHARED_NAME, sum);
}

static uint64_t *entry_of(const struct name *name)
{
    return rl_shared_object(key_of(name), sizeof(uint64_t));
}

struct name new_name(const struct fi_info *info, uint64_t id)
{
    struct name name = name_at(info->src_addr, info->addr_format);
    if (name.is_text && strncmp(name.bytes, "fi_ns://", strlen("fi_ns://")) != 0)
        name.length = (size_t)sprintf(name.bytes, "fi_shm://model:%012" PRIx64, id) + 1;
    if (name.length == 0) {
        name.socket =
            (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        name.length = sizeof name.socket;
    }
    if (!name.is_text && name.socket.sin_port == 0) {
        uint16_t *given = rl_shared_object(name_in(SHARED_PORTS, 0), sizeof *given);
        do
            name.socket.sin_port = htons(FIRST_FREE_PORT | ++*given);
        while (owner_of(&name) != 0);
    }
    return name;
}

bool claim_name(const struct name *name, uint64_t id)
{
    uint64_t *owner = entry_of(name);
    if (*owner == 0)
        *owner = id;
    return *owner == id;
}

void release_name(const struct name *name)
{
    *entry_of(name) = 0;
}

uint64_t owner_of(const struct name *name)
{
    return *entry_of(name);
}

int give_name(const struct name *name, void *bytes, size_t *length)
{
    const size_t room = *length;
    if (room > 0)
        memcpy(bytes, name->bytes, room < name->length ? room : name->length);
    *length = name->length;
    return room < name->length ? -FI_ETOOSMALL : 0;
}
