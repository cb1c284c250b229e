/* Cuts one case's part out of a run: its steps for the judge, and its output for the student. */
#include "course/attempt.h"
#include "order/order.h"

enum {
    SHOWN_LINES = 12,
    SHOWN_OUTPUT_LINES = 60,
    SHOWN_LINE_BYTES = 200
};

static bool is_mark(const struct rl_event *event, const char *name, int number)
{
    return event->kind == RL_REC_MARK && event->value == number && strcmp(event->name, name) == 0;
}

static rl_step_kind step_kind(const struct rl_event *event)
{
    if (event->kind == RL_REC_ENTER || event->kind == RL_REC_MARK)
        return event->kind == RL_REC_ENTER ? RL_STEP_CALL : RL_STEP_MARK;
    if (event->kind == RL_REC_KERNEL)
        return event->site == 0 ? RL_STEP_KERNEL : RL_STEP_KERNEL_LINE;
    const bool starts = event->kind == RL_REC_START;
    if (event->op.flags & (RL_OP_WITHDRAWN | RL_OP_NESTED))
        return RL_STEP_END;
    if (event->op.kind == RL_OP_COLLECTIVE)
        return starts ? RL_STEP_COLLECTIVE : RL_STEP_END;
    if (event->op.kind == RL_OP_FLUSH)
        return starts ? RL_STEP_FLUSH : RL_STEP_FLUSH_DONE;
    if (event->op.kind == RL_OP_FENCE)
        return starts ? RL_STEP_FENCE : RL_STEP_END;
    if (event->op.peer == RL_PEER_NONE)
        return RL_STEP_END;
    switch (event->op.kind) {
    case RL_OP_SEND:
        return starts ? RL_STEP_SEND : RL_STEP_SEND_DONE;
    case RL_OP_RECV:
        return starts ? RL_STEP_RECV : RL_STEP_RECV_DONE;
    case RL_OP_PROBE:
        return starts ? RL_STEP_PROBE : RL_STEP_END;
    case RL_OP_PUT:
        return starts ? RL_STEP_PUT : RL_STEP_PUT_DONE;
    case RL_OP_GET:
        return starts ? RL_STEP_GET : RL_STEP_GET_DONE;
    case RL_OP_ATOMIC:
        return starts ? RL_STEP_ATOMIC : RL_STEP_ATOMIC_DONE;
    default:
        return RL_STEP_END;
    }
}

static const rl_kernel_counts *counts_of(rl_case *c, const struct rl_kernel_record *record)
{
    rl_kernel_counts *counts = rl_room(c, 1, sizeof *counts);
    *counts = (rl_kernel_counts){.global_requests = record->global_requests,
                                 .global_sectors = record->global_sectors,
                                 .bank_conflicts = record->bank_conflicts,
                                 .divergent_branches = record->divergent_branches,
                                 .barriers = record->barriers,
                                 .shared_requests = record->shared_requests,
                                 .shuffles = record->shuffles,
                                 .atomics = record->atomics,
                                 .most_warp_requests = record->most_warp_requests};
    memcpy(counts->grid, record->grid, sizeof counts->grid);
    memcpy(counts->block, record->block, sizeof counts->block);
    return counts;
}

static rl_step step_of(const struct rl_model *model, int rank, const struct rl_event *event)
{
    const struct rl_site *site = rl_model_site(model, rank, event->site);
    return (rl_step){.kind = step_kind(event),
                     .rank = rank,
                     .name = event->name != NULL ? event->name : site->name,
                     .file = site->file,
                     .line = (int)site->line,
                     .peer = event->op.id != 0 ? event->op.peer : RL_PEER_NONE,
                     .bytes = event->op.bytes,
                     .strided = event->op.flags & RL_OP_STRIDED,
                     .manages = event->op.flags & RL_OP_NO_DATA,
                     .unfinished = event->kind == RL_REC_START,
                     .order = event->op.id,
                     .channel = event->op.channel,
                     .tag = event->op.tag,
                     .fetches = event->op.flags & RL_OP_FETCHES,
                     .notifies = event->op.flags & RL_OP_NOTIFIES,
                     .api = rl_api_name(site->api),
                     .site = event->site};
}

static void tell_order(rl_order *order, int rank, const struct rl_event *event)
{
    if (event->op.kind != RL_OP_SEND && event->op.kind != RL_OP_RECV)
        return;
    union rl_any_record record;
    record.op = (struct rl_op_record){RL_HEAD(event->kind, record.op), event->op};
    record.head.process = (uint32_t)rank;
    rl_order_add(order, &record);
}

static rl_step *steps_of(rl_case *c, const struct rl_model *model, int rank, int number,
                         rl_order *order)
{
    const GArray *events = model->processes[rank].events;
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(rl_step));
    g_autoptr(GHashTable) open = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool inside = number < 0;
    RL_EACH (const struct rl_event, event, events) {
        if (is_mark(event, RL_MARK_END, number))
            break;
        rl_step step = step_of(model, rank, event);
        if (inside && event->kind == RL_REC_KERNEL)
            step.kernel = counts_of(
                c, &g_array_index(model->launches, struct rl_kernel_record, event->value));
        void *position;
        if (event->kind == RL_REC_FINISH &&
            g_hash_table_lookup_extended(open, &event->op.id, NULL, &position)) {
            rl_step *start = &g_array_index(steps, rl_step, GPOINTER_TO_UINT(position));
            start->unfinished = false;
            if (event->op.flags & RL_OP_WITHDRAWN)
                start->kind = RL_STEP_END;
        }
        if (inside && step.kind != RL_STEP_END) {
            if (event->kind == RL_REC_START)
                g_hash_table_insert(open, (void *)&event->op.id, GUINT_TO_POINTER(steps->len));
            g_array_append_vals(steps, &step, 1);
        }
        if (inside)
            tell_order(order, rank, event);
        inside |= is_mark(event, RL_MARK_BEGIN, number);
    }

    rl_step *kept = rl_room(c, steps->len + 1, sizeof *kept), *next = kept;
    RL_EACH (const rl_step, step, steps)
        if (step->kind != RL_STEP_END)
            *next++ = *step;
    next->kind = RL_STEP_END;
    return kept;
}

/* A zero byte would hide all that follows it, so it is shown as a replacement character. */
static char *output_of(const struct rl_model *model, int rank, enum rl_stream stream, int number)
{
    const GString *all = model->processes[rank].output[stream];
    g_autofree char *text = g_utf8_make_valid(all->str, (gssize)all->len);
    if (number < 0)
        return g_steal_pointer(&text);
    g_auto(GStrv) cases = g_strsplit(text, RL_CASE_SEPARATOR, number + 2);
    return g_strdup(number < (int)g_strv_length(cases) ? cases[number] : "");
}

static void *key_of(int rank, uint64_t id)
{
    return GSIZE_TO_POINTER(id * RL_MAX_RANKS + (uint64_t)rank);
}

static void link_steps(void *steps, const struct rl_message_end *send,
                       const struct rl_message_end *receive)
{
    rl_step *taker = g_hash_table_lookup(steps, key_of(receive->process, receive->op.id));
    if (taker != NULL)
        taker->send = g_hash_table_lookup(steps, key_of(send->process, send->op.id));
}

void rl_gather_evidence(rl_case *c, const struct rl_model *model, int number)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    g_autoptr(rl_order) order = rl_order_new(
        model->ranks, (struct rl_order_observer){.message = link_steps, .context = ends});
    for (int rank = 0; rank < c->ranks; rank++) {
        struct rl_case_rank *own = &c->file->ranks[rank];
        g_autofree char *output = output_of(model, rank, RL_STDOUT, number);
        const size_t size = strlen(output) + 1;
        own->output = memcpy(rl_room(c, size, 1), output, size);
        own->host = model->processes[rank].host;
        own->steps = steps_of(c, model, rank, number, order);
        for (rl_step *step = own->steps; step->kind != RL_STEP_END; step++)
            if (step->kind == RL_STEP_SEND || step->kind == RL_STEP_RECV_DONE)
                g_hash_table_insert(ends, key_of(rank, step->order), step);
    }
    rl_order_finish(order);
}

static void label_lines(GString *labelled, const char *label, const char *text, guint most)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint count = g_strv_length(lines);
    if (count > 0 && *lines[count - 1] == '\0')
        count--;
    for (guint i = 0; i < MIN(count, most); i++)
        g_string_append_printf(labelled, "%s%.*s%s\n", label, SHOWN_LINE_BYTES, lines[i],
                               strlen(lines[i]) > SHOWN_LINE_BYTES ? "..." : "");
    if (count > most)
        g_string_append_printf(labelled, "%s(and %u more lines)\n", label, count - most);
}

char *rl_labelled_output(const struct rl_model *model, int number)
{
    GString *labelled = g_string_new("");
    for (int rank = 0; rank < model->ranks; rank++) {
        g_autofree char *label = g_strdup_printf("[%d] ", rank);
        for (int stream = RL_STDOUT; stream <= RL_STDERR; stream++) {
            g_autofree char *text = output_of(model, rank, stream, number);
            label_lines(labelled, label, text, SHOWN_LINES);
        }
    }
    return g_string_free(labelled, labelled->len == 0);
}

char *rl_whole_output(const struct rl_model *model)
{
    g_autoptr(GString) all = g_string_new("");
    for (int rank = 0; rank < model->ranks; rank++) {
        g_autofree char *text = output_of(model, rank, RL_STDOUT, -1);
        g_string_append(all, text);
    }
    g_string_replace(all, RL_CASE_SEPARATOR, "", 0);
    GString *shown = g_string_new("");
    label_lines(shown, "", all->str, SHOWN_OUTPUT_LINES);
    return g_string_free(shown, false);
}
