/* Event queues. */
#include "machine/core/descriptors.h"
#include "machine/ofi/notices.h"

#include <stdlib.h>

struct event {
    STAILQ_ENTRY(event) in_queue;
    uint32_t kind;
    int error;
    struct fid *fid; /* of an error */
    size_t size;
    char bytes[]; /* its entry, or an error's data */
};

static struct event *add_event(struct events *queue, uint32_t kind, size_t size)
{
    struct event *event = rl_probe_memory(sizeof *event + size);
    event->kind = kind;
    event->size = size;
    STAILQ_INSERT_TAIL(&queue->events, event, in_queue);
    return event;
}

void add_connection_event(struct events *queue, uint32_t kind, struct fid *fid,
                          struct fi_info *info, const void *data, size_t bytes)
{
    const struct fi_eq_cm_entry entry = {fid, info};
    struct event *event = add_event(queue, kind, sizeof entry + bytes);
    memcpy(event->bytes, &entry, sizeof entry);
    memcpy(event->bytes + sizeof entry, data, bytes);
}

void add_error_event(struct events *queue, struct fid *fid, int error, const void *data,
                     size_t bytes)
{
    struct event *event = add_event(queue, 0, bytes);
    event->error = error;
    event->fid = fid;
    memcpy(event->bytes, data, bytes);
}

static ssize_t write_event(struct fid_eq *fid, uint32_t kind, const void *entry, size_t size,
                           uint64_t flags)
{
    (void)flags;
    RL_IN_LIBRARY();
    rl_take_turn();
    memcpy(add_event((struct events *)fid, kind, size)->bytes, entry, size);
    rl_give_news(rl_own_rank, 0);
    return (ssize_t)size;
}

static bool has_events(void *queue)
{
    take_notices(RL_SIM_NEVER);
    return !STAILQ_EMPTY(&((struct events *)queue)->events);
}

static ssize_t await_event(struct fid_eq *fid, uint32_t *kind, void *entry, size_t room,
                           int timeout, uint64_t flags)
{
    RL_IN_LIBRARY();
    struct events *queue = (struct events *)fid;
    if (!rl_keep_trying(has_events, queue, queue, rl_deadline_in(timeout)))
        return -FI_EAGAIN;
    struct event *event = STAILQ_FIRST(&queue->events);
    if (event->error != 0)
        return -FI_EAVAIL;
    const size_t size = event->size < room ? event->size : room;
    *kind = event->kind;
    memcpy(entry, event->bytes, size);
    if (!(flags & FI_PEEK)) {
        STAILQ_REMOVE_HEAD(&queue->events, in_queue);
        free(event);
    }
    return (ssize_t)size;
}

static ssize_t read_event(struct fid_eq *fid, uint32_t *kind, void *entry, size_t room,
                          uint64_t flags)
{
    return await_event(fid, kind, entry, room, 0, flags);
}

static ssize_t read_error(struct fid_eq *fid, struct fi_eq_err_entry *entry, uint64_t flags)
{
    (void)flags;
    struct events *queue = (struct events *)fid;
    struct event *event = STAILQ_FIRST(&queue->events);
    if (event == NULL || event->error == 0)
        return -FI_EAGAIN;
    STAILQ_REMOVE_HEAD(&queue->events, in_queue);
    free(queue->latest_error);
    queue->latest_error = event;
    void *data = event->bytes;
    size_t size = event->size;
    if (entry->err_data_size > 0) {
        size = size < entry->err_data_size ? size : entry->err_data_size;
        data = memcpy(entry->err_data, data, size);
    }
    *entry = (struct fi_eq_err_entry){
        event->fid, event->fid->context, 0, event->error, event->error, data, size};
    return sizeof *entry;
}

static int control_events(struct fid *fid, int command, void *argument)
{
    return control_waitable(&((struct events *)fid)->waitable, fid, command, argument);
}

static int close_events(struct fid *fid)
{
    return close_waitable(&((struct events *)fid)->waitable);
}

int open_events(struct fid_fabric *fabric, struct fi_eq_attr *attr, struct fid_eq **made,
                void *context)
{
    static struct fi_ops object_ops = OBJECT_OPS(close_events, not_implemented, control_events);
    static struct fi_ops_eq ops = {.size = sizeof ops,
                                   .read = read_event,
                                   .readerr = read_error,
                                   .write = write_event,
                                   .sread = await_event,
                                   .strerror = ANY_TYPE(error_text)};
    if (attr == NULL)
        return -FI_EINVAL;
    struct events *queue = rl_probe_memory(sizeof *queue);
    queue->fid = (struct fid_eq){{FI_CLASS_EQ, context, &object_ops}, &ops};
    queue->waitable = new_waitable(&((struct fabric *)fabric)->users, attr->wait_obj, has_events);
    STAILQ_INIT(&queue->events);
    *made = &queue->fid;
    return 0;
}
