#include "probe/core/ordering.h"

#include "probe/core/directory.h"

#include <pthread.h>
#include <string.h>

/* It keeps the parts of a list together, and publications in the order of their numbers. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Atomic uint64_t latest_id;

void rl_lock_ordering(void)
{
    pthread_mutex_lock(&lock);
}

void rl_unlock_ordering(void)
{
    pthread_mutex_unlock(&lock);
}

/* The thread's own loads and stores so far come first. */
static void begin_record(void)
{
    rl_lock_ordering();
    void (*catch_up)(void) = rl_catch_up;
    if (catch_up != NULL)
        catch_up();
}

void rl_deliver_list(union rl_any_record *record, const void *items, size_t count)
{
    enum {
        ENDING = 8 /* a reader takes the last byte of any text to be a NUL */
    };
    const size_t start = rl_record_fixed_size(record->head.kind);
    const size_t size = rl_record_item_size(record->head.kind);
    const size_t most = (RL_RECORD_MAX - start - ENDING) / size;
    size_t done = 0;
    do {
        const size_t part = count - done < most ? count - done : most;
        if (part > 0)
            memcpy(record->bytes + start, (const char *)items + done * size, part * size);
        memset(record->bytes + start + part * size, 0, ENDING);
        done += part;
        record->list.list = (struct rl_list){(uint32_t)part, done < count};
        record->head.text = (uint16_t)start;
        record->head.size = (uint16_t)(start + part * size + ENDING);
        rl_deliver_for_thread(&record->head);
    } while (done < count);
}

void rl_prepare_remote_access(struct rl_remote_access *access, const struct rl_range ranges[],
                              size_t count)
{
    rl_is_one_sided = true;
    begin_record();
    access->id = ++latest_id;
    if (count == 1 && ranges->end - ranges->start <= RL_WORD_BYTES)
        access->flags |= RL_ACCESS_WORDS;
    if ((access->flags & (RL_ACCESS_WRITES | RL_ACCESS_IN_EPOCH)) == RL_ACCESS_WRITES &&
        (access->flags & (RL_ACCESS_WORDS | RL_ACCESS_ATOMIC)))
        access->publication = rl_publish(access->target, true);
    rl_unlock_ordering();
}

void rl_note_remote_access(struct rl_remote_access *access, uint32_t site,
                           const struct rl_range ranges[], size_t count)
{
    rl_lock_ordering();
    if (access->id == 0)
        rl_prepare_remote_access(access, ranges, count);
    union rl_any_record record;
    record.remote = (struct rl_remote_access_record){
        .head = {.kind = RL_REC_REMOTE_ACCESS, .thread = rl_thread_number(), .site = site},
        .access = *access};
    rl_deliver_list(&record, ranges, count);
    rl_unlock_ordering();
}

uint64_t rl_latest_remote_access(void)
{
    return latest_id;
}

void rl_note_ordering(uint32_t site, struct rl_ordering ordering)
{
    begin_record();
    if (ordering.kind == RL_UNLOCKS)
        ordering.publication = rl_publish(ordering.peer, false);
    struct rl_ordering_record record = {RL_HEAD(RL_REC_ORDERING, record), ordering};
    record.head.site = site;
    rl_deliver(&record.head);
    rl_unlock_ordering();
}

void rl_note_content(uint64_t digest)
{
    rl_note_ordering(
        0, (struct rl_ordering){.kind = RL_CONTENT, .peer = RL_PEER_NONE, .value = digest});
}

bool rl_deliver_seen(int target, bool ends_reads)
{
    static uint32_t known[RL_MAX_RANKS][RL_MAX_RANKS];
    const struct rl_publications *publications = rl_publications_to(target);
    struct rl_seen news[RL_MAX_RANKS];
    size_t count = 0;
    for (int origin = 0; origin < rl_own_block->setup.ranks; origin++) {
        const uint32_t begun = publications->begun[origin];
        if (begun != known[target][origin] && origin != rl_own_block->setup.rank)
            news[count++] = (struct rl_seen){(uint32_t)origin, known[target][origin] = begun};
    }
    if (count == 0 && !ends_reads)
        return false;
    union rl_any_record record;
    record.list =
        (struct rl_list_record){.head = {.kind = RL_REC_SEEN, .thread = rl_thread_number()},
                                .target = target,
                                .ends_reads = ends_reads};
    rl_deliver_list(&record, news, count);
    return count > 0;
}

void rl_note_seen(int target)
{
    begin_record();
    rl_deliver_seen(target, true);
    rl_unlock_ordering();
}
