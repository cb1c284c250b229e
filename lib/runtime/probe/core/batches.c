#include "probe/core/batches.h"

#include "probe/core/directory.h"
#include "probe/core/handles.h"
#include "probe/core/ordering.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum {
    RECENT_PLACES = 128,
    MAX_RANGES = 1 << 16 /* a batch that has so many is delivered, and goes on */
};

/* The range that one instruction is adding to. */
struct recent {
    const void *code;
    uint32_t flags;
    uint32_t site;
    uint64_t batch;    /* in which `site` was looked up */
    uint64_t delivery; /* before which `index` holds */
    size_t index;
    uint64_t call; /* the rank's latest at its last store */
};

struct rl_batch {
    atomic_flag is_busy;
    uint16_t thread;
    uint64_t number;
    uint64_t deliveries;
    uint32_t position;
    size_t count;
    bool is_due; /* it ends with a store that is meant as a flag */
    /* Its latest access, if that reads a word. The hook comes before the load, and so too soon. */
    struct rl_touch load;
    struct rl_place_in_memory place_of_load;
    uint32_t publications[RL_MAX_RANKS]; /* by owner */
    struct recent recent[RECENT_PLACES];
    struct rl_batch *next;
    struct rl_local_access accesses[MAX_RANGES];
};

/* Under the lock on ordering. */
static struct rl_batch *batches;
static uint64_t batch_count;
static struct owner {
    const struct rl_publications *publications; /* NULL unless it is followed */
    _Atomic uint64_t bell;                      /* as it was at the latest look */
} owners[RL_MAX_RANKS];

static __thread struct {
    struct rl_batch *batch;
    bool is_inside;
} self __attribute__((tls_model("initial-exec")));

static void seize(struct rl_batch *batch)
{
    while (atomic_flag_test_and_set_explicit(&batch->is_busy, memory_order_acquire))
        sched_yield();
}

static void let_go(struct rl_batch *batch)
{
    atomic_flag_clear_explicit(&batch->is_busy, memory_order_release);
}

static int by_site_and_place(const void *first, const void *second)
{
    const struct rl_local_access *a = first, *b = second;
    const uint64_t keys[][2] = {{a->site, b->site},
                                {a->flags, b->flags},
                                {(uint64_t)a->owner, (uint64_t)b->owner},
                                {a->range.start, b->range.start}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool absorb(struct rl_local_access *whole, const struct rl_local_access *part)
{
    if (whole->site != part->site || whole->flags != part->flags || whole->owner != part->owner ||
        part->range.start > whole->range.end || whole->range.start > part->range.end)
        return false;
    if (part->range.start < whole->range.start)
        whole->range.start = part->range.start;
    if (part->range.end > whole->range.end)
        whole->range.end = part->range.end;
    if (part->first < whole->first)
        whole->first = part->first;
    if (part->last > whole->last)
        whole->last = part->last;
    if (part->latest > whole->latest)
        whole->latest = part->latest;
    if (part->publication > whole->publication)
        whole->publication = part->publication;
    return true;
}

static void deliver(uint16_t thread, const struct rl_local_access accesses[], size_t count)
{
    union rl_any_record record;
    record.list =
        (struct rl_list_record){.head = {.kind = RL_REC_LOCAL_ACCESSES, .thread = thread}};
    rl_deliver_list(&record, accesses, count);
}

/* A loop by columns leaves ranges that meet only now. */
static void empty(struct rl_batch *batch)
{
    if (batch->count == 0)
        return;
    qsort(batch->accesses, batch->count, sizeof *batch->accesses, by_site_and_place);
    size_t kept = 1;
    for (size_t i = 1; i < batch->count; i++)
        if (!absorb(&batch->accesses[kept - 1], &batch->accesses[i]))
            batch->accesses[kept++] = batch->accesses[i];
    deliver(batch->thread, batch->accesses, kept);
    for (size_t i = 0; i < kept; i++)
        batch->publications[batch->accesses[i].owner] = 0;
    batch->count = 0;
    batch->position = 0;
    batch->deliveries++;
}

static struct rl_local_access describe(const struct rl_touch *touch,
                                       const struct rl_place_in_memory *place, uint32_t site)
{
    return (struct rl_local_access){
        .range = {touch->range.start + place->shift, touch->range.end + place->shift},
        .site = site,
        .owner = place->owner,
        .flags = touch->flags};
}

static bool has_rung(int owner)
{
    atomic_thread_fence(memory_order_acquire); /* after the program's own load */
    return owners[owner].publications->bell != owners[owner].bell;
}

static bool look_for_publications(void)
{
    bool has_news = false;
    for (int owner = 0; owner < rl_own_block->setup.ranks; owner++) {
        if (owners[owner].publications == NULL || !has_rung(owner))
            continue;
        owners[owner].bell = owners[owner].publications->bell;
        has_news |= rl_deliver_seen(owner, false);
    }
    return has_news;
}

static void repeat_load(const struct rl_batch *batch)
{
    struct rl_local_access again = describe(&batch->load, &batch->place_of_load, batch->load.site);
    again.flags |= RL_ACCESS_REPEATED;
    deliver(batch->thread, &again, 1);
}

/* Other threads' too: they may have synchronised with this one in a way that is not recorded. */
static void catch_up(void)
{
    if (self.is_inside)
        return;
    self.is_inside = true;
    rl_lock_ordering();
    for (struct rl_batch *batch = batches; batch != NULL; batch = batch->next) {
        seize(batch);
        empty(batch);
    }
    const bool has_news = look_for_publications();
    for (struct rl_batch *batch = batches; batch != NULL; batch = batch->next) {
        if (has_news && batch->load.site != 0)
            repeat_load(batch);
        if (batch == self.batch)
            batch->load.site = 0;
        batch->number = ++batch_count;
        batch->is_due = false;
        let_go(batch);
    }
    rl_unlock_ordering();
    self.is_inside = false;
}

void rl_follow_publications(int owner)
{
    owners[owner].publications = rl_publications_to(owner);
    rl_catch_up = catch_up;
}

__attribute__((destructor)) static void catch_up_at_exit(void)
{
    if (rl_catch_up != NULL)
        catch_up();
}

/* An ended thread's batch is delivered with the rank's next record, and then serves another. */
static struct rl_batch *spare;
static pthread_key_t key;

static void retire(void *own)
{
    catch_up();
    rl_lock_ordering();
    struct rl_batch **link = &batches, *batch = own;
    while (*link != batch)
        link = &(*link)->next;
    *link = batch->next;
    batch->next = spare;
    spare = batch;
    self.batch = NULL;
    rl_unlock_ordering();
}

static struct rl_batch *new_batch(void)
{
    rl_lock_ordering();
    if (batches == NULL && spare == NULL)
        pthread_key_create(&key, retire);
    struct rl_batch *batch = spare != NULL ? spare : rl_probe_memory(sizeof *batch);
    spare = batch->next;
    batch->thread = rl_thread_number();
    batch->number = ++batch_count;
    batch->deliveries++;
    batch->next = batches;
    batches = batch;
    pthread_setspecific(key, batch);
    rl_unlock_ordering();
    return batch;
}

struct rl_batch *rl_open_batch(void)
{
    if (self.batch == NULL)
        self.batch = new_batch();
    struct rl_batch *batch = self.batch;
    if (batch->is_due || (batch->load.site != 0 && has_rung(batch->place_of_load.owner)))
        catch_up();
    self.is_inside = true;
    const bool is_full = batch->count == MAX_RANGES;
    if (is_full)
        rl_lock_ordering();
    seize(batch);
    if (is_full) {
        empty(batch);
        rl_unlock_ordering();
    }
    return batch;
}

void rl_close_batch(struct rl_batch *batch)
{
    let_go(batch);
    self.is_inside = false;
}

uint64_t rl_batch_number(const struct rl_batch *batch)
{
    return batch->number;
}

static struct recent *recent_for(struct rl_batch *batch, const struct rl_touch *touch)
{
    const uintptr_t place = touch->code != NULL ? (uintptr_t)touch->code / 4 : touch->site;
    struct recent *recent = &batch->recent[(place + touch->flags) % RECENT_PLACES];
    if (recent->code != touch->code || recent->flags != touch->flags ||
        (touch->code == NULL && recent->site != touch->site))
        *recent = (struct recent){.code = touch->code, .flags = touch->flags};
    if (recent->batch != batch->number) {
        recent->site = rl_site_of_touch(touch);
        recent->batch = batch->number;
    }
    return recent;
}

/*
 * Any store of a word may be a flag. Where others load it directly their bell must ring, but for a
 * plain store only once between two calls, or two ranks' loops would keep ending each other's
 * batch.
 */
static uint32_t publish(struct rl_batch *batch, struct recent *recent,
                        const struct rl_place_in_memory *place)
{
    const bool is_meant = recent->flags & (RL_ACCESS_ATOMIC | RL_ACCESS_VOLATILE);
    const bool is_first = recent->call != rl_own_block->last_id;
    const bool rings = place->is_shared && (is_meant || is_first);
    recent->call = rl_own_block->last_id;
    batch->is_due = is_meant && is_first;
    if (rings || batch->publications[place->owner] == 0)
        batch->publications[place->owner] = rl_publish(place->owner, rings);
    return batch->publications[place->owner];
}

/* A poll may spin for longer than this can count. */
static uint32_t next_position(struct rl_batch *batch)
{
    return batch->position < UINT32_MAX - 1 ? batch->position++ : batch->position;
}

void rl_add_to_batch(struct rl_batch *batch, const struct rl_touch *touch,
                     const struct rl_place_in_memory *place, bool is_news)
{
    struct recent *recent = recent_for(batch, touch);
    const uint32_t flags = touch->flags;
    const bool is_word = flags & RL_ACCESS_WORDS, writes = flags & RL_ACCESS_WRITES;
    batch->load.site = 0;
    if (is_word && (!writes || (flags & RL_ACCESS_FETCHES))) {
        batch->load = *touch;
        batch->load.site = recent->site;
        batch->place_of_load = *place;
    }
    const bool repeats = !is_news && !(writes && place->is_shared);
    if (repeats && recent->delivery == batch->deliveries) {
        batch->accesses[recent->index].latest = next_position(batch);
        return;
    }
    struct rl_local_access access = describe(touch, place, recent->site);
    access.first = access.last = access.latest = next_position(batch);
    if (repeats)
        access.flags |= RL_ACCESS_REPEATED;
    else if (is_word && writes)
        access.publication = publish(batch, recent, place);
    if (recent->delivery == batch->deliveries && absorb(&batch->accesses[recent->index], &access))
        return;
    recent->delivery = batch->deliveries;
    recent->index = batch->count;
    batch->accesses[batch->count++] = access;
}
