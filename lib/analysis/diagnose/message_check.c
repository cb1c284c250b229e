/* Compares the two ends of each of MPI's messages: their types, their sizes and their order. */
#include "diagnose/checks.h"

/* A send from its SIGNATURE until it is taken, or a receive until it has been compared. */
struct transfer {
    uint64_t key;
    struct rl_end end;
    bool is_described;             /* a matched probe is not, until the call that takes its data */
    struct rl_message_end *ready;  /* set for a ready send */
    struct transfer *sender;       /* of a receive, once it is paired */
    union rl_any_record *overflow; /* may be NULL */
};

struct rl_message_check {
    struct rl_checker *checker;
    const rl_order *order;
    GHashTable *transfers; /* by process and operation */
    GHashTable *unstarted; /* by process and thread: the send whose START comes next */
};

static void free_transfer(void *data)
{
    struct transfer *transfer = data;
    if (transfer->ready != NULL)
        rl_timestamp_clear(&transfer->ready->start);
    g_clear_pointer(&transfer->sender, free_transfer);
    g_free(transfer->ready);
    g_free(transfer->overflow);
    g_free(transfer);
}

struct rl_message_check *rl_message_check_new(struct rl_checker *checker, const rl_order *order)
{
    const struct rl_message_check check = {
        checker, order, g_hash_table_new_full(g_int64_hash, g_int64_equal, free_transfer, NULL),
        g_hash_table_new_full(g_int64_hash, g_int64_equal, free_transfer, NULL)};
    return g_memdup2(&check, sizeof check);
}

void rl_message_check_free(struct rl_message_check *check)
{
    g_hash_table_unref(check->transfers);
    g_hash_table_unref(check->unstarted);
    g_free(check);
}

static uint64_t key_of(uint32_t process, uint64_t number)
{
    return number * RL_MAX_RANKS + process;
}

static struct transfer *take(GHashTable *table, uint64_t key)
{
    void *transfer = NULL;
    g_hash_table_steal_extended(table, &key, &transfer, NULL);
    return transfer;
}

static struct transfer *open_transfer(GHashTable *table, uint64_t key)
{
    struct transfer *transfer = g_hash_table_lookup(table, &key);
    if (transfer == NULL) {
        transfer = g_new0(struct transfer, 1);
        transfer->key = key;
        g_hash_table_add(table, transfer);
    }
    return transfer;
}

static void report_truncation(const struct rl_message_check *check, const struct transfer *receive,
                              const struct rl_timestamp *now)
{
    const struct rl_end *sender = &receive->sender->end;
    char sent[RL_SIGNATURE_TEXT], room[RL_SIGNATURE_TEXT];
    g_autofree char *message =
        g_strdup_printf("rank %d sends %s, but the receive has room for only %s", sender->rank,
                        rl_signature_text(&sender->signature, sent),
                        rl_signature_text(&receive->end.signature, room));
    struct rl_latent_fault fault =
        rl_fault_between(sender, &receive->end, "truncation", message,
                         "A receive's count must be at least the count that was sent.");
    const struct rl_overflow_record *overflow = &receive->overflow->overflow;
    fault.buffer.site = overflow->buffer_site;
    fault.buffer.storage = overflow->buffer_storage;
    fault.buffer.bytes = overflow->buffer_bytes;
    fault.buffer.name = rl_record_text(receive->overflow, 0);
    rl_checker_report_cause(check->checker, &fault, now);
}

static void compare_ends(struct rl_message_check *check, struct transfer *receive,
                         const struct rl_timestamp *now)
{
    const struct rl_end *sender = &receive->sender->end;
    if (!rl_checker_compare_types(check->checker, sender, &receive->end, now) &&
        receive->overflow != NULL && sender->signature.bytes > receive->end.signature.bytes)
        report_truncation(check, receive, now);
    g_hash_table_remove(check->transfers, receive);
}

static void describe(struct rl_message_check *check, const struct rl_signature_record *record,
                     const struct rl_timestamp *now)
{
    const struct rl_record *head = &record->head;
    struct transfer *transfer =
        record->receive != 0
            ? open_transfer(check->transfers, key_of(head->process, record->receive))
            : open_transfer(check->unstarted, key_of(head->process, head->thread));
    transfer->end = (struct rl_end){(int)head->process, head->site, record->signature};
    transfer->is_described = true;
    if (record->is_ready_send && record->receive == 0 && transfer->ready == NULL)
        transfer->ready = g_new0(struct rl_message_end, 1);
    if (transfer->sender != NULL)
        compare_ends(check, transfer, now);
}

static void start_send(struct rl_message_check *check, const struct rl_op_record *record,
                       const struct rl_timestamp *now)
{
    const struct rl_record *head = &record->head;
    struct transfer *send = take(check->unstarted, key_of(head->process, head->thread));
    if (send == NULL)
        return;
    if (send->ready != NULL)
        *send->ready = (struct rl_message_end){(int)head->process, record->op,
                                               .start = rl_timestamp_copy(now)};
    send->key = key_of(head->process, record->op.id);
    g_hash_table_add(check->transfers, send);
}

static void finish(struct rl_message_check *check, const struct rl_op_record *record,
                   const struct rl_timestamp *now)
{
    const struct rl_op *op = &record->op;
    const uint64_t key = key_of(record->head.process, op->id);
    struct transfer *transfer = g_hash_table_lookup(check->transfers, &key);
    if (transfer == NULL || (op->kind == RL_OP_SEND && !(op->flags & RL_OP_WITHDRAWN)))
        return;
    /* With a handler of its own, a program may take a message that is too long on purpose. */
    if (transfer->sender == NULL ||
        (transfer->overflow == NULL && transfer->is_described &&
         transfer->sender->end.signature.bytes > transfer->end.signature.bytes))
        g_hash_table_remove(check->transfers, transfer);
    else if (transfer->is_described)
        compare_ends(check, transfer, now);
}

void rl_check_message_event(struct rl_message_check *check, const union rl_any_record *record,
                            const struct rl_timestamp *now)
{
    const struct rl_record *head = &record->head;
    const struct rl_op *op = &record->op.op;
    if (head->kind == RL_REC_SIGNATURE && !rl_order_has_stopped_pairing(check->order)) {
        describe(check, &record->signature, now);
    } else if (head->kind == RL_REC_OVERFLOW) {
        struct transfer *receive =
            open_transfer(check->transfers, key_of(head->process, record->overflow.receive));
        g_free(receive->overflow);
        receive->overflow = g_memdup2(record, head->size);
    } else if (head->kind == RL_REC_START && op->api == RL_API_MPI && op->kind == RL_OP_SEND) {
        start_send(check, &record->op, now);
    } else if (head->kind == RL_REC_FINISH && op->api == RL_API_MPI) {
        finish(check, &record->op, now);
    }
}

/* `receive` is NULL if none has taken it. */
static void report_unready(const struct rl_message_check *check, const struct rl_message_end *send,
                           const struct rl_message_end *receive)
{
    if (!rl_checker_knows_order(check->checker)) {
        rl_checker_tell_of_gap(check->checker, "ready sends, since the ranks may have met in a "
                                               "way that ranklab cannot follow");
        return;
    }
    g_autofree char *message =
        g_strdup_printf("this ready send %s before rank %d has posted a receive for it",
                        receive != NULL ? "can start" : "starts", send->op.peer);
    struct rl_latent_fault fault = {
        "call-order", RL_ERROR, message,
        "A ready send promises that its receive is waiting. Have the receiver say so first, or use "
        "a standard send.",
        .sites = {{send->process, send->op.site, NULL}, {send->process, 0, NULL}}};
    if (receive != NULL)
        fault.sites[1] = (struct rl_cited_site){receive->process, receive->op.site, "receives it"};
    rl_checker_report_cause(check->checker, &fault, &send->start);
}

void rl_check_message(struct rl_message_check *check, const struct rl_message_end *send,
                      const struct rl_message_end *receive)
{
    if (receive->op.kind != RL_OP_RECV)
        return;
    struct transfer *sender = take(check->transfers, key_of((uint32_t)send->process, send->op.id));
    if (sender == NULL)
        return;
    if (receive->is_guess) {
        free_transfer(sender);
        return;
    }
    if (sender->ready != NULL && !rl_precedes(receive->start.point, &send->start))
        report_unready(check, send, receive);
    struct transfer *receiver =
        open_transfer(check->transfers, key_of((uint32_t)receive->process, receive->op.id));
    g_clear_pointer(&receiver->sender, free_transfer);
    receiver->sender = sender;
}

static int by_key(const void *first, const void *second)
{
    const struct transfer *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

void rl_finish_message_check(struct rl_message_check *check)
{
    g_autoptr(GList) left = g_list_sort(g_hash_table_get_keys(check->transfers), by_key);
    for (const GList *each = left; each != NULL; each = each->next) {
        const struct rl_message_end *send = ((const struct transfer *)each->data)->ready;
        if (send != NULL && send->op.peer >= 0 && !rl_order_is_awaited(check->order, send))
            report_unready(check, send, NULL);
    }
}
