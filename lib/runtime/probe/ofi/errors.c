/* Error entries: the operations that a provider accepted and could not finish. */
#include "probe/ofi/transfers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TEXT_BYTES = 256,
    /* A read or two may pass before the code that handles errors is reached. */
    MAX_ERROR_REPEATS = 100000
};

static void describe_truncation(char text[TEXT_BYTES], const struct operation *operation,
                                const struct fi_cq_err_entry *error)
{
    const uint64_t room = operation->pending.op.bytes;
    if (error->olen > 0 && error->olen < SIZE_MAX / 2)
        snprintf(text, TEXT_BYTES, "a message of %" PRIu64 " bytes came to a receive of %" PRIu64,
                 room + error->olen, room);
    else
        snprintf(text, TEXT_BYTES, "a message was longer than its receive of %" PRIu64 " bytes",
                 room);
}

/* Some providers give the number a minus sign. */
static bool is_truncation(const struct operation *operation, const struct fi_cq_err_entry *error)
{
    return operation != NULL && operation->pending.op.kind == RL_OP_RECV &&
           abs(error->err) == FI_ETRUNC;
}

static void describe(char text[TEXT_BYTES], const struct operation *operation,
                     const struct fi_cq_err_entry *error)
{
    __typeof__(fi_strerror) *words = (__typeof__(words))real_function("fi_strerror");
    if (is_truncation(operation, error))
        describe_truncation(text, operation, error);
    else if (abs(error->err) == FI_ECANCELED)
        snprintf(text, TEXT_BYTES, "an operation was cancelled (FI_ECANCELED)");
    else
        snprintf(text, TEXT_BYTES, "%s (error %d)", words(abs(error->err)), abs(error->err));
}

/* A program that reads the entry may well deal with it, so this is only a warning. */
static void warn_of_truncation(const struct operation *operation,
                               const struct fi_cq_err_entry *error)
{
    char text[TEXT_BYTES];
    describe_truncation(text, operation, error);
    rl_reportf((struct rl_report){.kind = "truncation",
                                  .severity = RL_WARNING,
                                  .advice =
                                      "What did not fit is lost. Lengths count bytes, not "
                                      "elements, and a receive may be longer than its message.",
                                  .site = operation->pending.op.site},
               "%s", text);
}

ssize_t read_error(struct fid_cq *cq, struct fi_cq_err_entry *entry, uint64_t flags)
{
    struct queue *queue = RECORD_OF(cq->ops, struct queue, ops);
    const uint32_t site = SITE("fi_cq_readerr");
    const ssize_t result = IN_PROVIDER(queue->ops.real->readerr(cq, entry, flags));
    if (site == 0 || result <= 0)
        return result;
    note(site);
    lock_records();
    queue->error_site = queue->error_repeats = 0;
    struct operation *operation = operation_at(entry->op_context);
    if (operation != NULL && operation->queue == queue) {
        if (is_truncation(operation, entry))
            warn_of_truncation(operation, entry);
        entry->op_context = operation->context;
        entry->buf = original_of(operation->checks, entry->buf);
        fail(operation, site, entry);
    }
    unlock_records();
    return result;
}

/* Takes the entry that the program would not, so the rank cannot go on if it is reported. */
static void report(struct queue *queue, bool is_closing)
{
    struct fi_cq_err_entry error = {0};
    if (IN_PROVIDER(queue->ops.real->readerr((struct fid_cq *)queue->object.fid, &error, 0)) <= 0)
        return;
    if (is_closing && abs(error.err) == FI_ECANCELED)
        return;
    const struct operation *operation = operation_at(error.op_context);
    char text[TEXT_BYTES];
    describe(text, operation, &error);
    rl_reportf((struct rl_report){.kind = "unread-error",
                                  .advice = "-FI_EAVAIL means that an operation has ended with an "
                                            "error. Take its entry with fi_cq_readerr: until "
                                            "then, nothing behind it can be read.",
                                  .site = queue->error_site,
                                  .other_site = operation != NULL ? operation->pending.op.site : 0,
                                  .other_note = "started the operation"},
               "the queue holds an error entry that is never read: %s", text);
}

void note_error_waiting(struct queue *queue, uint32_t site)
{
    queue->error_site = site;
    if (++queue->error_repeats == MAX_ERROR_REPEATS)
        report(queue, false);
}

void report_unread_error(struct object *queue)
{
    if (((struct queue *)queue)->error_site != 0)
        report((struct queue *)queue, true);
}
