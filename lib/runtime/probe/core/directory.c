#include "probe/core/directory.h"

#include "base/clock.h"
#include "probe/core/findings.h"
#include "trace/changes.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <ranklab/random.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_NAMES = 1024, /* the latest ones count */
    TAG_BUCKETS = 256
};

/* Only its own rank writes to a page, but for the publications. */
struct page {
    _Atomic uint32_t name_count;
    _Atomic uint32_t region_count; /* slots ever used */
    _Atomic bool regions_overflowed;
    _Atomic uint64_t names[MAX_NAMES];
    _Atomic uint32_t receive_count[TAG_BUCKETS];
    struct rl_publications publications;
    struct rl_open_region regions[RL_MAX_OPEN_REGIONS];
};

static struct page *mapped; /* one for each rank */
static size_t size;
static int changes; /* to the agent, on several hosts */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Whoever comes first makes the file, and all zeros is an empty directory. */
static void map_directory(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, RL_DIRECTORY_PATH, getenv(RL_ENV_SHARED));
    size = (size_t)rl_own_block->setup.ranks * sizeof *mapped;
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || ftruncate(file, (off_t)size) != 0 ||
        (mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        rl_refuse(0, "limit", NULL, "the probe cannot map %s: %s", path, strerror(errno));
    close(file);
    snprintf(path, sizeof path, RL_CHANGES_PATH, getenv(RL_ENV_SHARED));
    if (rl_own_block->setup.spans_hosts && (changes = open(path, O_WRONLY | O_CLOEXEC)) < 0)
        rl_refuse(0, "limit", NULL, "the probe cannot open %s: %s", path, strerror(errno));
}

static struct page *directory(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_directory);
    return mapped;
}

static struct page *own_page(void)
{
    return &directory()[rl_own_block->setup.rank];
}

/* This rank has changed a part of the directory. */
static void share_value(const void *part, const void *value, size_t bytes)
{
    if (!rl_own_block->setup.spans_hosts)
        return;
    const size_t offset = (size_t)((const char *)part - (const char *)mapped);
    struct rl_change change = {.process = rl_own_block->setup.rank,
                               .directory_bytes = (uint32_t)size,
                               .offset = (uint32_t)offset,
                               .length = (uint32_t)bytes};
    memcpy(change.data.bytes, value, bytes);
    while (write(changes, &change, sizeof change) < 0 && errno == EINTR)
        continue;
}
#define SHARE(part) share_value((const void *)&(part), (const void *)&(part), sizeof(part))
static_assert(sizeof(struct rl_open_region) <= RL_CHANGE_BYTES, "a change must hold a region");

/* The program's next message could otherwise outrun what explains it. */
static void await_copies(void)
{
    if (!rl_own_block->setup.spans_hosts)
        return;
    const uint32_t ticket = ++rl_own_block->receipts_asked;
    share_value(directory(), directory(), 0);
    while ((int32_t)(rl_own_block->receipts_given - ticket) < 0)
        rl_sleep(50 * RL_MICROSECOND);
}

void rl_claim_name(enum rl_api api, uint64_t name)
{
    struct page *page = own_page();
    const uint32_t at = page->name_count++ % MAX_NAMES;
    page->names[at] = rl_mix(name, api);
    pthread_mutex_lock(&lock); /* or two threads' counts could go out in the wrong order */
    SHARE(page->names[at]);
    SHARE(page->name_count);
    pthread_mutex_unlock(&lock);
    await_copies();
}

int rl_owner_of(enum rl_api api, uint64_t name)
{
    const uint64_t wanted = rl_mix(name, api);
    int owner = RL_PEER_NONE;
    for (int rank = 0; rank < rl_own_block->setup.ranks; rank++) {
        const struct page *page = &directory()[rank];
        for (uint32_t i = 0; i < page->name_count && i < MAX_NAMES; i++) {
            if (page->names[i] != wanted || owner == rank)
                continue;
            if (owner != RL_PEER_NONE)
                return RL_PEER_NONE;
            owner = rank;
        }
    }
    return owner;
}

/* A serial's remainder is its slot, so finding a region by it needs no search. */
struct rl_open_region *rl_list_region(const struct rl_open_region *region)
{
    static uint32_t listed;
    struct page *page = own_page();
    pthread_mutex_lock(&lock);
    uint32_t at = 0;
    while (at < RL_MAX_OPEN_REGIONS && page->regions[at].serial != 0)
        at++;
    struct rl_open_region *slot = at < RL_MAX_OPEN_REGIONS ? &page->regions[at] : NULL;
    if (slot != NULL) {
        *slot = *region;
        SHARE(*slot);
        listed = listed % (UINT32_MAX / RL_MAX_OPEN_REGIONS - 1) + 1;
        slot->serial = listed * RL_MAX_OPEN_REGIONS + at;
        if (at >= page->region_count)
            page->region_count = at + 1;
        SHARE(slot->serial);
        SHARE(page->region_count);
    } else {
        page->regions_overflowed = true;
        SHARE(page->regions_overflowed);
    }
    pthread_mutex_unlock(&lock);
    await_copies();
    return slot;
}

void rl_update_region(const struct rl_open_region *region)
{
    pthread_mutex_lock(&lock);
    SHARE(*region);
    pthread_mutex_unlock(&lock);
    await_copies();
}

void rl_unlist_region(struct rl_open_region *region)
{
    if (region == NULL)
        return;
    pthread_mutex_lock(&lock);
    region->serial = 0;
    SHARE(region->serial);
    pthread_mutex_unlock(&lock);
    await_copies();
}

const struct rl_open_region *rl_regions_of(int rank, size_t *count)
{
    const struct page *page = &directory()[rank];
    *count = page->region_count;
    return page->regions_overflowed ? NULL : page->regions;
}

const struct rl_open_region *rl_region_by_serial(int rank, uint32_t serial)
{
    const struct rl_open_region *region = &directory()[rank].regions[serial % RL_MAX_OPEN_REGIONS];
    return region->serial == serial ? region : NULL;
}

_Atomic uint32_t *rl_receive_count(int rank, uint64_t tag)
{
    return &directory()[rank].receive_count[rl_mix(tag, 0) % TAG_BUCKETS];
}

void rl_count_receive(uint64_t tag)
{
    _Atomic uint32_t *receive_count = rl_receive_count(rl_own_block->setup.rank, tag);
    ++*receive_count;
    SHARE(*receive_count);
}

const struct rl_publications *rl_publications_to(int target)
{
    return &directory()[target].publications;
}

uint32_t rl_publish(int target, bool rings)
{
    static uint64_t rung;
    struct rl_publications *publications = &directory()[target].publications;
    const int rank = rl_own_block->setup.rank;
    pthread_mutex_lock(&lock);
    const uint32_t number = ++publications->begun[rank];
    SHARE(publications->begun[rank]);
    if (rings) {
        const uint64_t bell = ++rung * RL_MAX_RANKS + (uint64_t)rank;
        publications->bell = bell;
        share_value(&publications->bell, &bell, sizeof bell);
    }
    pthread_mutex_unlock(&lock);
    await_copies();
    return number;
}

const volatile struct rl_block *rl_block_of(int rank)
{
    static struct rl_block *blocks[RL_MAX_RANKS];
    pthread_mutex_lock(&lock);
    if (blocks[rank] == NULL)
        blocks[rank] = rl_block_map(getenv(RL_ENV_SHARED), rank, false);
    pthread_mutex_unlock(&lock);
    if (blocks[rank] == NULL)
        rl_refuse(0, "limit", NULL, "the probe cannot see rank %d: %s", rank, strerror(errno));
    return blocks[rank];
}
