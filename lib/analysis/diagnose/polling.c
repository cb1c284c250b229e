#include "diagnose/polling.h"

#include "base/clock.h"
#include "diagnose/diagnose.h"
#include "order/counts.h"

enum {
    SHOWN_OPS = 4, /* for each rank */
    SHOWN_RANKS = 4,
    SHOWN_ROWS = 4
};

/* Stopping a run takes as long as the machine's load decides, and no rank polls meanwhile. */
bool rl_is_polling(const struct rl_model *model, const struct rl_process *process)
{
    return process->poll_time != 0 && model->live_time < process->poll_time + RL_SECOND;
}

/* The call without which an operation stands still. NULL where the library sees to that. */
static const char *driver_of(const struct rl_op *op)
{
    if (op->api == RL_API_UCP)
        return "ucp_worker_progress";
    if (op->api == RL_API_OFI)
        return "fi_cq_read";
    return op->api == RL_API_UCC ? "ucc_context_progress" : NULL;
}

static bool is_driven(const struct rl_op *op)
{
    return driver_of(op) != NULL && !(op->flags & RL_OP_NESTED);
}

static bool is_tagged(uint64_t channel)
{
    return channel == RL_CHANNEL_UCP_TAG || channel == RL_CHANNEL_OFI_TAG;
}

/* UCP's mask names the bits that count, and libfabric's those that do not. */
static char *name_pattern(const struct rl_op *receive)
{
    if (receive->ignore == 0)
        return g_strdup_printf("tag 0x%" G_GINT64_MODIFIER "x, every bit", receive->tag);
    const bool masks = receive->api == RL_API_UCP;
    return g_strdup_printf("tag 0x%" G_GINT64_MODIFIER "x, %s 0x%" G_GINT64_MODIFIER "x",
                           receive->tag, masks ? "mask" : "ignore",
                           masks ? ~receive->ignore : receive->ignore);
}

static char *describe(const struct rl_op *op)
{
    if (op->kind == RL_OP_NONE)
        return g_strdup("gets -FI_EAGAIN at every try");
    if (op->kind == RL_OP_RECV && is_tagged(op->channel) && !(op->flags & RL_OP_ANY_TAG)) {
        g_autofree char *pattern = name_pattern(op);
        return g_strdup_printf("has a receive pending (%s)", pattern);
    }
    g_autofree char *tag = op->kind == RL_OP_SEND && is_tagged(op->channel)
                               ? g_strdup_printf(" (tag 0x%" G_GINT64_MODIFIER "x)", op->tag)
                               : g_strdup("");
    g_autofree char *peer =
        op->peer < 0
            ? g_strdup("")
            : g_strdup_printf(" %s rank %d",
                              op->kind == RL_OP_RECV || op->kind == RL_OP_GET ? "from" : "to",
                              op->peer);
    return g_strdup_printf("has %s %s%s pending%s", op->kind == RL_OP_ATOMIC ? "an" : "a",
                           op->kind == RL_OP_RECV ? "receive" : rl_op_name(op->kind), peer, tag);
}

bool rl_cite_pending(const struct rl_model *model, struct rl_finding *finding, int rank)
{
    int count = 0;
    RL_EACH (const struct rl_op, op, model->processes[rank].pending) {
        g_autofree char *note = is_driven(op) && count++ < SHOWN_OPS ? describe(op) : NULL;
        if (note != NULL)
            rl_finding_cite(finding, rank, rl_model_site(model, rank, op->site), note);
    }
    return count > 0;
}

/* A send waits for a receive to be posted, which progress alone would not bring. */
static bool needs(const struct rl_op *op, int origin, int rank)
{
    return is_driven(op) &&
           (origin == rank || (op->peer == rank && op->kind != RL_OP_RECV &&
                               !(op->kind == RL_OP_SEND && is_tagged(op->channel))));
}

/* UCX 1.18 waits inside a fence for its targets. That shows only when time is up, by its line. */
static bool is_inside_fence(const struct rl_model *model, int rank)
{
    const struct rl_site *last = rl_model_site(model, rank, model->processes[rank].state.last_site);
    if (!g_str_equal(last->name, "ucp_worker_fence"))
        return false;
    RL_EACH (const struct rl_fault, fault, model->faults) {
        if (fault->process != (uint32_t)rank || !g_str_equal(fault->kind, "timeout"))
            continue;
        const struct rl_site *found = rl_fault_site(model, fault);
        return found != NULL && found->line == last->line &&
               g_strcmp0(found->file, last->file) == 0;
    }
    return false;
}

const char *rl_neglected_call(const struct rl_model *model, int rank)
{
    const struct rl_process *process = &model->processes[rank];
    if (process->exited || rl_is_polling(model, process) || is_inside_fence(model, rank) ||
        g_str_equal(rl_model_site(model, rank, process->call)->name, "ucp_worker_wait") ||
        rl_model_site(model, rank, process->call)->api == RL_API_OFI)
        return NULL;
    for (int origin = 0; origin < model->ranks; origin++)
        RL_EACH (const struct rl_op, op, model->processes[origin].pending)
            if (needs(op, origin, rank))
                return driver_of(op);
    for (int origin = 0; origin < model->ranks; origin++)
        if (is_inside_fence(model, origin))
            return "ucp_worker_progress";
    return NULL;
}

static void list_untaken(const struct rl_model *model, int rank, GPtrArray *lines)
{
    for (int from = 0; from < model->ranks && lines->len <= SHOWN_ROWS; from++) {
        RL_EACH (const struct rl_envelope, sent, model->processes[from].envelopes) {
            struct rl_rank_set senders = {0};
            if (sent->peer != rank || !is_tagged(sent->channel) || lines->len > SHOWN_ROWS ||
                rl_count_untaken(model, rank, sent, &senders) <= 0)
                continue;
            g_autofree char *who = rl_name_ranks(&senders);
            g_autofree char *line =
                g_strdup_printf("tag 0x%" G_GINT64_MODIFIER "x, sent by %s", sent->tag, who);
            if (!g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
                g_ptr_array_add(lines, g_steal_pointer(&line));
        }
    }
}

static const char *cell(const GPtrArray *lines, guint row)
{
    if (row >= lines->len)
        return row == 0 ? "nothing" : "";
    return row < SHOWN_ROWS ? lines->pdata[row] : "...";
}

static bool add_rows(GString *table, const struct rl_model *model, int rank)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) untaken = g_ptr_array_new_with_free_func(g_free);
    RL_EACH (const struct rl_op, op, model->processes[rank].pending)
        if (is_driven(op) && op->kind == RL_OP_RECV && is_tagged(op->channel) &&
            !(op->flags & RL_OP_ANY_TAG))
            g_ptr_array_add(wanted, name_pattern(op));
    list_untaken(model, rank, untaken);
    const guint rows = MIN(MAX(wanted->len, untaken->len), SHOWN_ROWS + 1);
    for (guint row = 0; row < rows; row++) {
        g_autofree char *label = row == 0 ? g_strdup_printf("rank %d", rank) : g_strdup("");
        g_string_append_printf(table, "%-9s%-34s  %s\n", label, cell(wanted, row),
                               cell(untaken, row));
    }
    return rows > 0;
}

char *rl_unmatched_tags(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (model->processes[rank].state.flags & RL_STATE_ENVELOPES_FULL)
            return NULL;
    GString *table = g_string_new("");
    g_string_append_printf(table, "%-9s%-34s  %s\n", "", "receives that wait",
                           "messages not taken");
    int shown = 0;
    for (int rank = 0; rank < model->ranks && shown < SHOWN_RANKS; rank++)
        shown += add_rows(table, model, rank);
    return g_string_free(table, shown == 0);
}

static bool polls_ucp(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (rl_is_polling(model, &model->processes[rank]) &&
            rl_model_site(model, rank, model->processes[rank].state.last_site)->api == RL_API_UCP)
            return true;
    return false;
}

const char *rl_polling_advice(const struct rl_model *model)
{
    const struct rl_op *receive = NULL, *send = NULL;
    bool pending = false;
    for (int rank = 0; rank < model->ranks; rank++) {
        RL_EACH (const struct rl_op, op, model->processes[rank].pending) {
            pending |= is_driven(op);
            if (is_driven(op) && is_tagged(op->channel) && op->kind == RL_OP_RECV)
                receive = op;
            else if (is_driven(op) && op->kind == RL_OP_SEND &&
                     (is_tagged(op->channel) || op->channel == RL_CHANNEL_OFI_MESSAGE))
                send = op;
        }
    }
    if (receive != NULL && receive->api == RL_API_UCP)
        return "A receive takes a message only if the two tags agree in every bit that is 1 in its "
               "mask, and no probe has removed it. Check that its message is really sent. If none "
               "ever will be, cancel the receive before you wait for it.";
    if (receive != NULL)
        return "A receive takes a message only if the two tags agree in every bit that is 0 in "
               "`ignore`. Compare the tags, and check that each message is really sent.";
    if (send != NULL)
        return "A send may not complete until its receive is posted. Small ones often do, so this "
               "can pass until the data grows. Post the receive before you wait for the send.";
    if (!pending && polls_ucp(model))
        return "No operation is pending, so the loop waits for something else. Has its request "
               "ended with an error? Does it watch for a put or a message that no rank sends?";
    return NULL;
}
