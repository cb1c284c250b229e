#include "probe/ucp/arrivals.h"

#include "probe/core/held_buffers.h"
#include "probe/core/undefined.h"
#include "probe/core/variables.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A copy is freed after so many more. From then on its use is AddressSanitizer's to report. */
    RESTING_COPIES = 256,
    ALIGNMENT = 512 /* a copy is as aligned as its original, up to this */
};

struct rl_ucp_copy {
    struct rl_range range;
    void *original;
    bool has_outlived_handler;
    uint32_t released; /* the call that has given it back, or 0 */
    struct rl_ucp_copy *next;
    char room[];
};

static struct rl_ucp_copy *copy_of(const void *original, size_t bytes)
{
    if (bytes == 0)
        return NULL;
    struct rl_ucp_copy *copy = rl_probe_memory(sizeof *copy + ALIGNMENT + bytes);
    char *start = copy->room + ((uintptr_t)original - (uintptr_t)copy->room) % ALIGNMENT;
    copy->range = rl_range_of(memcpy(start, original, bytes), bytes);
    copy->original = (void *)original;
    return copy;
}

static void expire(struct rl_ucp_copy *copy, const char *message, uint32_t site, const char *note)
{
    static struct rl_ucp_copy *_Atomic resting[RESTING_COPIES];
    static _Atomic size_t count;
    rl_make_undefined(
        copy->range,
        &(struct rl_report){
            .kind = "buffer-in-use",
            .message = message,
            .advice =
                "That memory is UCP's again, and a later message may replace it. Copy what "
                "you need inside the handler. Or, if recv_attr has UCP_AM_RECV_ATTR_FLAG_DATA, "
                "return UCS_INPROGRESS to keep the data, but not the header, until you call "
                "ucp_am_data_release.",
            .other_site = site,
            .other_note = note});
    struct rl_ucp_copy *oldest = atomic_exchange(&resting[count++ % RESTING_COPIES], copy);
    if (oldest != NULL)
        rl_mark_defined(oldest->range);
    free(oldest);
}

static void expire_data(struct rl_ucp_worker *worker, struct rl_ucp_copy *copy, uint32_t handler)
{
    struct rl_ucp_copy **link = &worker->kept;
    while (*link != copy)
        link = &(*link)->next;
    *link = copy->next;
    if (copy->released != 0)
        expire(copy, "an active message's data is read after it has been given back",
               copy->released, "gives it back");
    else
        expire(copy, "an active message's data is read after its handler has returned", handler,
               "runs that handler");
}

void rl_ucp_copy_arrival(struct rl_ucp_worker *worker, struct rl_ucp_arrival *arrival)
{
    arrival->header_copy = copy_of(arrival->header, arrival->header_bytes);
    if (arrival->header_copy != NULL)
        arrival->header = rl_memory_at(arrival->header_copy->range.start);
    arrival->data_copy = arrival->is_remote ? NULL : copy_of(arrival->data, arrival->bytes);
    if (arrival->data_copy != NULL) {
        arrival->data = rl_memory_at(arrival->data_copy->range.start);
        arrival->data_copy->next = worker->kept;
        worker->kept = arrival->data_copy;
    }
}

void rl_ucp_end_arrival(struct rl_ucp_worker *worker, const struct rl_ucp_arrival *arrival,
                        ucs_status_t status, uint32_t site)
{
    if (arrival->header_copy != NULL)
        expire(arrival->header_copy,
               "an active message's header is read after its handler has returned", site,
               "runs that handler");
    struct rl_ucp_copy *copy = arrival->data_copy;
    if (copy == NULL)
        return;
    copy->has_outlived_handler = true;
    if (status != UCS_INPROGRESS || !arrival->may_be_kept || copy->released != 0)
        expire_data(worker, copy, site);
}

void *rl_ucp_release_data(struct rl_ucp_worker *worker, void *data)
{
    struct rl_ucp_copy *copy = worker->kept;
    while (copy != NULL && copy->range.start != (uintptr_t)data)
        copy = copy->next;
    if (copy == NULL) {
        /* UCP would read it, and so make a use of a copy that has expired. */
        rl_touch(&(struct rl_touch){
            .range = rl_range_of(data, 1), .flags = RL_ACCESS_BY_CALL, .site = rl_ucp_self.site});
        return data;
    }
    void *original = copy->original;
    copy->released = rl_ucp_self.site;
    if (copy->has_outlived_handler)
        expire_data(worker, copy, 0);
    return original;
}
