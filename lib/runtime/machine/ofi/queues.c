/* Completion queues, and what they share with counters and event queues. No queue is ever full. */
#include "machine/core/descriptors.h"
#include "machine/ofi/notices.h"

#include <stdlib.h>

struct waitable new_waitable(int *parents_users, enum fi_wait_obj kind, bool (*is_ready)(void *))
{
    if (kind != FI_WAIT_NONE && kind != FI_WAIT_UNSPEC && kind != FI_WAIT_FD &&
        kind != FI_WAIT_YIELD)
        refuse("a wait object other than a descriptor");
    ++*parents_users;
    return (struct waitable){0, parents_users, kind != FI_WAIT_NONE, -1, is_ready};
}

int control_waitable(struct waitable *waitable, void *object, int command, void *argument)
{
    if (command != FI_GETWAIT && command != FI_GETWAITOBJ)
        return -FI_ENOSYS;
    if (!waitable->can_wait)
        return -FI_ENODATA;
    if (command == FI_GETWAITOBJ) {
        *(enum fi_wait_obj *)argument = FI_WAIT_FD;
        return 0;
    }
    if (waitable->wakeup < 0)
        waitable->wakeup = rl_open_wakeup(waitable->is_ready, object);
    *(int *)argument = waitable->wakeup;
    return waitable->wakeup >= 0 ? 0 : -FI_EMFILE;
}

int close_waitable(struct waitable *waitable)
{
    if (waitable->users > 0)
        return -FI_EBUSY;
    if (waitable->wakeup >= 0)
        rl_close_wakeup(waitable->wakeup);
    --*waitable->parents_users;
    return 0;
}

void add_completion(struct queue *queue, struct completion completion)
{
    struct completion *added = rl_probe_memory(sizeof *added);
    *added = completion;
    STAILQ_INSERT_TAIL(&queue->completions, added, in_queue);
}

static void drop_first(struct queue *queue)
{
    struct completion *first = STAILQ_FIRST(&queue->completions);
    STAILQ_REMOVE_HEAD(&queue->completions, in_queue);
    free(first);
}

static bool has_entries(void *object)
{
    const struct queue *queue = object;
    take_notices(RL_SIM_NEVER);
    return !STAILQ_EMPTY(&queue->completions);
}

static bool is_ready(void *queue)
{
    return has_entries(queue) || ((struct queue *)queue)->is_signalled;
}

/* Each format begins with the whole of the one before it. */
static ssize_t take_entries(struct queue *queue, char *entries, size_t most, fi_addr_t *sources)
{
    const struct completion *first = STAILQ_FIRST(&queue->completions);
    if (first == NULL || first->error != 0)
        return first == NULL ? -FI_EAGAIN : -FI_EAVAIL;
    size_t count = 0;
    for (; count < most && first != NULL && first->error == 0; count++) {
        memcpy(entries + count * queue->entry_bytes, &first->entry, queue->entry_bytes);
        if (sources != NULL)
            sources[count] = first->source;
        drop_first(queue);
        first = STAILQ_FIRST(&queue->completions);
    }
    return (ssize_t)count;
}

static ssize_t read_with_sources(struct fid_cq *fid, void *entries, size_t most, fi_addr_t *sources)
{
    RL_IN_LIBRARY();
    struct queue *queue = (struct queue *)fid;
    rl_poll(queue);
    take_notices(RL_SIM_NEVER);
    const ssize_t result = take_entries(queue, entries, most, sources);
    if (result > 0)
        rl_poll_succeeded();
    return result;
}

static ssize_t read_entries(struct fid_cq *fid, void *entries, size_t most)
{
    return read_with_sources(fid, entries, most, NULL);
}

static ssize_t await_with_sources(struct fid_cq *fid, void *entries, size_t most,
                                  fi_addr_t *sources, const void *condition, int timeout)
{
    (void)condition;
    RL_IN_LIBRARY();
    struct queue *queue = (struct queue *)fid;
    if (!queue->waitable.can_wait)
        return -FI_EINVAL;
    rl_keep_trying(is_ready, queue, queue, rl_deadline_in(timeout));
    queue->is_signalled = false;
    return take_entries(queue, entries, most, sources);
}

static ssize_t await_entries(struct fid_cq *fid, void *entries, size_t most, const void *condition,
                             int timeout)
{
    return await_with_sources(fid, entries, most, NULL, condition, timeout);
}

static ssize_t read_error(struct fid_cq *fid, struct fi_cq_err_entry *error, uint64_t flags)
{
    (void)flags;
    struct queue *queue = (struct queue *)fid;
    const struct completion *first = STAILQ_FIRST(&queue->completions);
    if (first == NULL || first->error == 0)
        return -FI_EAGAIN;
    memcpy(error, &first->entry, sizeof first->entry);
    error->olen = first->overflow;
    error->err = error->prov_errno = first->error;
    if (error->err_data_size == 0)
        error->err_data = NULL;
    error->err_data_size = 0;
    drop_first(queue);
    return 1;
}

static int signal_queue(struct fid_cq *fid)
{
    RL_IN_LIBRARY();
    rl_take_turn();
    ((struct queue *)fid)->is_signalled = true;
    rl_give_news(rl_own_rank, 0);
    return 0;
}

static int control_queue(struct fid *fid, int command, void *argument)
{
    return control_waitable(&((struct queue *)fid)->waitable, fid, command, argument);
}

static int close_queue(struct fid *fid)
{
    struct queue *queue = (struct queue *)fid;
    const int result = close_waitable(&queue->waitable);
    while (result == 0 && !STAILQ_EMPTY(&queue->completions))
        drop_first(queue);
    return result;
}

int open_queue(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **made,
               void *context)
{
    static const size_t entry_bytes[] = {[FI_CQ_FORMAT_UNSPEC] = sizeof(struct fi_cq_entry),
                                         [FI_CQ_FORMAT_CONTEXT] = sizeof(struct fi_cq_entry),
                                         [FI_CQ_FORMAT_MSG] = sizeof(struct fi_cq_msg_entry),
                                         [FI_CQ_FORMAT_DATA] = sizeof(struct fi_cq_data_entry),
                                         [FI_CQ_FORMAT_TAGGED] = sizeof(struct fi_cq_tagged_entry)};
    static struct fi_ops object_ops = OBJECT_OPS(close_queue, not_implemented, control_queue);
    static struct fi_ops_cq ops = {.size = sizeof ops,
                                   .read = read_entries,
                                   .readfrom = read_with_sources,
                                   .readerr = read_error,
                                   .sread = await_entries,
                                   .sreadfrom = await_with_sources,
                                   .signal = signal_queue,
                                   .strerror = ANY_TYPE(error_text)};
    if (attr == NULL || attr->format > FI_CQ_FORMAT_TAGGED)
        return -FI_EINVAL;
    struct queue *queue = rl_probe_memory(sizeof *queue);
    queue->fid = (struct fid_cq){{FI_CLASS_CQ, context, &object_ops}, &ops};
    queue->waitable = new_waitable(&((struct domain *)domain)->users, attr->wait_obj, has_entries);
    queue->entry_bytes = entry_bytes[attr->format];
    STAILQ_INIT(&queue->completions);
    *made = &queue->fid;
    return 0;
}
