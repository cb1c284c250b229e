/* Completion queues and counters: where operations finish, and where a rank waits. */
#include "probe/core/idle.h"
#include "probe/ofi/transfers.h"

#include <string.h>

enum {
    BATCH = 64 /* a read may always return fewer entries than were asked for */
};

struct counter {
    struct object object;
    TABLE(struct fi_ops_cntr) ops;
    uint64_t latest;
    uint32_t spins;
};

static struct queue *queue_of(const struct fid_cq *cq)
{
    return RECORD_OF(cq->ops, struct queue, ops);
}

static size_t entry_bytes(enum fi_cq_format format)
{
    switch (format) {
    case FI_CQ_FORMAT_MSG:
        return sizeof(struct fi_cq_msg_entry);
    case FI_CQ_FORMAT_DATA:
        return sizeof(struct fi_cq_data_entry);
    case FI_CQ_FORMAT_TAGGED:
        return sizeof(struct fi_cq_tagged_entry);
    default:
        return sizeof(struct fi_cq_entry);
    }
}

/* Each format begins with the whole of the one before it. */
static void hand_over(const struct queue *queue, void *real, void *shown, uint32_t site)
{
    struct fi_cq_tagged_entry widened, *entry = real;
    if (queue->real_entry_bytes < sizeof widened) {
        widened = (struct fi_cq_tagged_entry){.len = SIZE_MAX};
        entry = memcpy(&widened, real, queue->real_entry_bytes);
    }
    void *context = entry->op_context;
    struct operation *operation = operation_at(context);
    if (operation != NULL && operation->queue == queue) {
        context = operation->context;
        entry->buf = original_of(operation->uses, entry->buf);
        complete(operation, site, entry->len, entry->tag);
    }
    if (queue->shown_entry_bytes > sizeof(struct fi_cq_entry))
        memcpy(shown, entry, queue->shown_entry_bytes);
    ((struct fi_cq_entry *)shown)->op_context = context;
}

static inline __attribute__((always_inline)) ssize_t
digest(struct queue *queue, uint32_t site, ssize_t result, void *real, void *shown, size_t wanted)
{
    if (result <= 0) {
        if (result == -FI_EAVAIL && wanted > 0)
            note_error_waiting(queue, site);
        if (rl_strict())
            note_empty_read();
        rl_idle(site, &queue->spins);
        return result;
    }
    queue->spins = 0;
    lock_records();
    for (ssize_t i = 0; i < result; i++)
        hand_over(queue, (char *)real + i * queue->real_entry_bytes,
                  (char *)shown + i * queue->shown_entry_bytes, site);
    unlock_records();
    return result;
}

static size_t batch_of(size_t count)
{
    return count < BATCH ? count : BATCH;
}

__attribute__((flatten)) static ssize_t read_entries(struct fid_cq *cq, void *shown, size_t count)
{
    struct queue *queue = queue_of(cq);
    const uint32_t site = SITE("fi_cq_read");
    if (site == 0)
        return queue->ops.real->read(cq, shown, count);
    struct fi_cq_tagged_entry real[BATCH];
    const ssize_t result = IN_PROVIDER(queue->ops.real->read(cq, real, batch_of(count)));
    return digest(queue, site, result, real, shown, count);
}

static ssize_t read_with_sources(struct fid_cq *cq, void *shown, size_t count, fi_addr_t *sources)
{
    struct queue *queue = queue_of(cq);
    const uint32_t site = SITE("fi_cq_readfrom");
    if (site == 0)
        return queue->ops.real->readfrom(cq, shown, count, sources);
    struct fi_cq_tagged_entry real[BATCH];
    const ssize_t result =
        IN_PROVIDER(queue->ops.real->readfrom(cq, real, batch_of(count), sources));
    return digest(queue, site, result, real, shown, count);
}

/* Shown as a call that the rank is in. What would end it is not known, so it is no deadlock. */
#define WAIT(site, timeout, call)                            \
    __extension__({                                          \
        struct rl_call wait_;                                \
        timed_waits += (timeout) >= 0;                       \
        rl_enter(&wait_, site, RL_WAIT_NONE, NULL, 0);       \
        const __typeof__(call) outcome_ = IN_PROVIDER(call); \
        rl_leave(&wait_, NULL, 0);                           \
        timed_waits -= (timeout) >= 0;                       \
        outcome_;                                            \
    })

static ssize_t await_entries(struct fid_cq *cq, void *shown, size_t count, const void *condition,
                             int timeout)
{
    struct queue *queue = queue_of(cq);
    const uint32_t site = SITE("fi_cq_sread");
    if (site == 0)
        return queue->ops.real->sread(cq, shown, count, condition, timeout);
    struct fi_cq_tagged_entry real[BATCH];
    const ssize_t result =
        WAIT(site, timeout, queue->ops.real->sread(cq, real, batch_of(count), condition, timeout));
    return digest(queue, site, result, real, shown, count);
}

static ssize_t await_with_sources(struct fid_cq *cq, void *shown, size_t count, fi_addr_t *sources,
                                  const void *condition, int timeout)
{
    struct queue *queue = queue_of(cq);
    const uint32_t site = SITE("fi_cq_sreadfrom");
    if (site == 0)
        return queue->ops.real->sreadfrom(cq, shown, count, sources, condition, timeout);
    struct fi_cq_tagged_entry real[BATCH];
    const ssize_t result =
        WAIT(site, timeout,
             queue->ops.real->sreadfrom(cq, real, batch_of(count), sources, condition, timeout));
    return digest(queue, site, result, real, shown, count);
}

static void closed(struct object *object)
{
    EACH_OPERATION (operation)
        if (&operation->queue->object == object)
            free_operation(operation);
}

const struct object_class queue_class = {"completion queue", report_unread_error, closed};
static const struct object_class counter_class = {.noun = "counter"};

/* Whatever the program asks for, the probe needs each receive's length and tag. */
int open_queue(struct fid_domain *fid, const struct domain *domain, struct fi_cq_attr *attr,
               struct fid_cq **cq, void *context, uint32_t site)
{
    struct fi_cq_attr real = *attr;
    real.format = attr->format <= FI_CQ_FORMAT_TAGGED ? FI_CQ_FORMAT_TAGGED : attr->format;
    int result = IN_PROVIDER(domain->ops.real->cq_open(fid, &real, cq, context));
    if (result != 0) {
        real = *attr;
        result = IN_PROVIDER(domain->ops.real->cq_open(fid, &real, cq, context));
    }
    if (result != 0)
        return result;
    struct queue *queue = adopt(&(*cq)->fid, &queue_class, sizeof *queue, site);
    queue->real_entry_bytes = entry_bytes(real.format);
    queue->shown_entry_bytes = entry_bytes(attr->format);
    if (TAKE_OVER(queue->ops, (*cq)->ops)) {
        queue->ops.own.read = read_entries;
        queue->ops.own.readfrom = read_with_sources;
        queue->ops.own.sread = await_entries;
        queue->ops.own.sreadfrom = await_with_sources;
        queue->ops.own.readerr = read_error;
    }
    return 0;
}

static uint64_t read_counter(struct fid_cntr *cntr)
{
    struct counter *counter = RECORD_OF(cntr->ops, struct counter, ops);
    const uint32_t site = SITE("fi_cntr_read");
    const uint64_t value = IN_PROVIDER(counter->ops.real->read(cntr));
    if (site != 0 && value == counter->latest)
        rl_idle(site, &counter->spins);
    else
        counter->spins = 0;
    counter->latest = value;
    return value;
}

static int await_counter(struct fid_cntr *cntr, uint64_t threshold, int timeout)
{
    const struct counter *counter = RECORD_OF(cntr->ops, struct counter, ops);
    const uint32_t site = SITE("fi_cntr_wait");
    return site != 0 ? WAIT(site, timeout, counter->ops.real->wait(cntr, threshold, timeout))
                     : counter->ops.real->wait(cntr, threshold, timeout);
}

void adopt_counter(struct fid_cntr *cntr, uint32_t site)
{
    struct counter *counter = adopt(&cntr->fid, &counter_class, sizeof *counter, site);
    if (TAKE_OVER(counter->ops, cntr->ops)) {
        counter->ops.own.read = read_counter;
        counter->ops.own.wait = await_counter;
    }
}
