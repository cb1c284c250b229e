#include "diagnose/checks.h"

struct rl_checker {
    const struct rl_model *model;
    rl_order *order;
    rl_record_sink *sink;
    void *context;
    struct rl_message_check *messages;
    struct rl_collective_check *collectives;
    struct rl_file_check *files;
    struct rl_unset_check *unset;
    rl_wildcards *wildcards;
    GArray *causes;     /* struct rl_point: where a rank would have done better to stop */
    GHashTable *warned; /* processes with their sites */
    bool has_accesses;
    bool may_meet_unseen;
    bool has_told_of_limit;
};

static void on_event(void *context, const union rl_any_record *record,
                     const struct rl_timestamp *now)
{
    struct rl_checker *checker = context;
    rl_wildcards_event(checker->wildcards, record, now);
    rl_check_message_event(checker->messages, record, now);
    rl_check_collective_event(checker->collectives, record, now);
    if (record->head.kind == RL_REC_FILE_ACCESS)
        rl_check_file_access(checker->files, record, now);
}

static void on_message(void *context, const struct rl_message_end *send,
                       const struct rl_message_end *receive)
{
    struct rl_checker *checker = context;
    rl_wildcards_message(checker->wildcards, send, receive);
    rl_check_message(checker->messages, send, receive);
    rl_route_message(checker->unset, send, receive);
}

static void on_race(void *checker, const struct rl_race *race)
{
    rl_explain_race(checker, race);
}

struct rl_checker *rl_checker_new(const struct rl_model *model, rl_record_sink *sink, void *context)
{
    struct rl_checker *checker = g_new0(struct rl_checker, 1);
    const struct rl_order_observer observer = {
        .event = on_event, .message = on_message, .race = on_race, .context = checker};
    *checker =
        (struct rl_checker){model, rl_order_new(model->ranks, observer), sink, .context = context};
    checker->messages = rl_message_check_new(checker, checker->order);
    checker->unset = rl_unset_check_new(checker);
    checker->collectives = rl_collective_check_new(checker, checker->unset);
    checker->files = rl_file_check_new(checker, model);
    checker->wildcards = rl_wildcards_new(model->ranks);
    checker->causes = g_array_new(false, false, sizeof(struct rl_point));
    checker->warned = g_hash_table_new(NULL, NULL);
    return checker;
}

/* The checks' timestamps are counted in order's memory, so they go first. */
void rl_checker_free(struct rl_checker *checker)
{
    rl_message_check_free(checker->messages);
    rl_collective_check_free(checker->collectives);
    rl_file_check_free(checker->files);
    rl_unset_check_free(checker->unset);
    rl_wildcards_free(checker->wildcards);
    rl_order_free(checker->order);
    g_array_unref(checker->causes);
    g_hash_table_unref(checker->warned);
    g_free(checker);
}

/* Ranks can signal by a file's shared pointer, or in a window whose loads are not seen. */
static bool lets_ranks_meet_unseen(const union rl_any_record *site)
{
    const char *call = rl_record_text(site, 0);
    if (g_str_has_prefix(call, "MPI_Win_") && !(site->site.flags & RL_SITE_WATCHED))
        return true;
    return g_str_has_prefix(call, "MPI_") && g_str_has_suffix(call, "_shared") &&
           strcmp(call, "MPI_File_seek_shared") != 0;
}

bool rl_checker_knows_order(const struct rl_checker *checker)
{
    return rl_order_is_exact(checker->order) && !checker->may_meet_unseen;
}

void rl_checker_add(struct rl_checker *checker, const union rl_any_record *record)
{
    const uint16_t kind = record->head.kind;
    checker->has_accesses |= kind == RL_REC_REMOTE_ACCESS || kind == RL_REC_LOCAL_ACCESSES;
    checker->may_meet_unseen |= kind == RL_REC_SITE && lets_ranks_meet_unseen(record);
    if (kind == RL_REC_REPORT)
        rl_note_unset_half(checker->unset, record);
    if (kind != RL_REC_REPORT && kind != RL_REC_ENTER && kind != RL_REC_LEAVE &&
        kind != RL_REC_OUTPUT)
        rl_order_add(checker->order, record);
}

static void emit(struct rl_checker *checker, union rl_any_record *record)
{
    record->head.time = checker->model->time;
    checker->sink(checker->context, record);
}

enum consequence {
    LATENT,
    CAUSE,
    AS_FROM_A_RANK
};

static void report(struct rl_checker *checker, const struct rl_latent_fault *fault,
                   enum consequence consequence)
{
    const struct rl_cited_site *first = &fault->sites[0], *second = &fault->sites[1];
    union rl_any_record record;
    record.report = (struct rl_report_record){.head = RL_HEAD(RL_REC_REPORT, record.report),
                                              .severity = fault->severity,
                                              .other_site = second->site,
                                              .other_process = (uint16_t)(second->process + 1),
                                              .buffer_site = fault->buffer.site,
                                              .buffer_storage = fault->buffer.storage,
                                              .buffer_bytes = fault->buffer.bytes,
                                              .is_latent = consequence == LATENT,
                                              .is_cause = consequence == CAUSE};
    record.head.process = (uint32_t)first->process;
    record.head.site = first->site;
    const char *const texts[] = {fault->kind,
                                 fault->message,
                                 fault->advice,
                                 second->note != NULL ? second->note : "",
                                 fault->buffer.name != NULL ? fault->buffer.name : "",
                                 first->note != NULL ? first->note : ""};
    rl_record_set_texts(&record, texts, G_N_ELEMENTS(texts));
    emit(checker, &record);
}

void rl_checker_report(struct rl_checker *checker, const struct rl_latent_fault *fault)
{
    report(checker, fault, LATENT);
}

void rl_checker_warn(struct rl_checker *checker, const struct rl_latent_fault *fault)
{
    report(checker, fault, AS_FROM_A_RANK);
}

static bool is_effect(const struct rl_checker *checker, const struct rl_timestamp *event)
{
    RL_EACH (const struct rl_point, cause, checker->causes)
        if (rl_precedes(*cause, event))
            return true;
    return false;
}

void rl_checker_mark_cause(struct rl_checker *checker, const struct rl_timestamp *event)
{
    if (!is_effect(checker, event))
        g_array_append_val(checker->causes, event->point);
}

void rl_checker_report_cause(struct rl_checker *checker, const struct rl_latent_fault *fault,
                             const struct rl_timestamp *event)
{
    if (is_effect(checker, event))
        return;
    rl_checker_mark_cause(checker, event);
    report(checker, fault, CAUSE);
}

bool rl_checker_compare_types(struct rl_checker *checker, const struct rl_end *sender,
                              const struct rl_end *receiver, const struct rl_timestamp *event)
{
    struct rl_type_mismatch mismatch;
    if (!rl_types_differ(sender, receiver, &mismatch))
        return false;
    struct rl_latent_fault fault =
        rl_fault_between(sender, receiver, "type-mismatch", mismatch.message, mismatch.advice);
    if (!mismatch.is_harmless) {
        rl_checker_report_cause(checker, &fault, event);
        return true;
    }
    fault.severity = RL_WARNING;
    const gsize place = (gsize)receiver->site * RL_MAX_RANKS + (gsize)receiver->rank;
    if (g_hash_table_add(checker->warned, GSIZE_TO_POINTER(place)))
        rl_checker_warn(checker, &fault);
    return false;
}

void rl_checker_tell_of_gap(struct rl_checker *checker, const char *text)
{
    if (checker->has_told_of_limit)
        return;
    checker->has_told_of_limit = true;
    union rl_any_record record;
    record.head = RL_HEAD(RL_REC_CHECKS_OFF, record.head);
    record.head.process = RL_NO_PROCESS;
    rl_record_set_texts(&record, &text, 1);
    emit(checker, &record);
}

static void tell_of_limit(struct rl_checker *checker)
{
    const enum rl_order_limit limit = rl_order_limit_of(checker->order);
    if (limit == RL_WITHIN_LIMITS || checker->has_told_of_limit ||
        (limit == RL_ORDER_UNSEEN && !checker->has_accesses))
        return;
    g_autofree char *text =
        limit == RL_OUT_OF_ROOM
            ? g_strdup_printf("%s in the rest of the run, since following them took more than "
                              "%d MiB (try a smaller input)",
                              rl_order_has_stopped_pairing(checker->order) ? "races and types"
                                                                           : "races",
                              RL_ORDER_MEBIBYTES)
            : g_strdup("races in the rest of the run, since the ranks met in a way that ranklab "
                       "cannot follow, such as on a communicator from MPI_Comm_idup");
    rl_checker_tell_of_gap(checker, text);
}

void rl_checker_advance(struct rl_checker *checker)
{
    rl_order_advance(checker->order);
    tell_of_limit(checker);
}

static void tell_of_wildcards(struct rl_checker *checker)
{
    g_autoptr(GArray) matches = rl_wildcards_finish(checker->wildcards, checker->order);
    g_autoptr(GPtrArray) sums = rl_sum_up_wildcards(matches);
    for (guint i = 0; i < sums->len; i++) {
        union rl_any_record record;
        record.wildcard = *(const struct rl_wildcard_record *)sums->pdata[i];
        if (record.wildcard.races > 0)
            emit(checker, &record);
    }
    if (rl_wildcards_are_cut(checker->wildcards))
        rl_checker_tell_of_gap(checker, "the other senders of later wildcards, since ranklab "
                                        "follows a million of their messages");
}

/* A rank that was stopped may have taken its last records with it, which is no news. */
void rl_checker_finish(struct rl_checker *checker)
{
    rl_checker_advance(checker);
    rl_order_finish(checker->order);
    rl_finish_collective_check(checker->collectives);
    rl_finish_message_check(checker->messages);
    rl_finish_file_check(checker->files);
    rl_finish_unset_check(checker->unset);
    tell_of_wildcards(checker);
    for (int rank = 0; rank < checker->model->ranks; rank++)
        if (!checker->model->processes[rank].exited)
            return;
    tell_of_limit(checker);
}
