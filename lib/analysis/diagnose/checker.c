#include "diagnose/checker.h"

struct rl_checker {
    const struct rl_model *model;
    rl_order *order;
    rl_record_sink *sink;
    void *context;
    bool has_accesses;
    bool has_told_of_limit;
};

static void on_race(void *checker, const struct rl_race *race)
{
    rl_explain_race(checker, race);
}

struct rl_checker *rl_checker_new(const struct rl_model *model, rl_record_sink *sink, void *context)
{
    struct rl_checker *checker = g_new0(struct rl_checker, 1);
    const struct rl_order_observer observer = {.race = on_race, .context = checker};
    *checker = (struct rl_checker){model, rl_order_new(model->ranks, observer), sink, context};
    return checker;
}

void rl_checker_free(struct rl_checker *checker)
{
    rl_order_free(checker->order);
    g_free(checker);
}

void rl_checker_add(struct rl_checker *checker, const union rl_any_record *record)
{
    const uint16_t kind = record->head.kind;
    checker->has_accesses |= kind == RL_REC_REMOTE_ACCESS || kind == RL_REC_LOCAL_ACCESSES;
    if (kind != RL_REC_REPORT)
        rl_order_add(checker->order, record);
}

static void emit(struct rl_checker *checker, union rl_any_record *record)
{
    record->head.time = checker->model->time;
    checker->sink(checker->context, record);
}

void rl_checker_report(struct rl_checker *checker, const struct rl_latent_fault *fault)
{
    const struct rl_cited_site *first = &fault->sites[0], *second = &fault->sites[1];
    union rl_any_record record;
    record.report = (struct rl_report_record){.head = RL_HEAD(RL_REC_REPORT, record.report),
                                              .severity = fault->severity,
                                              .other_site = second->site,
                                              .other_process = (uint16_t)(second->process + 1),
                                              .is_latent = true};
    record.head.process = (uint32_t)first->process;
    record.head.site = first->site;
    const char *const texts[] = {fault->kind,
                                 fault->message,
                                 fault->advice,
                                 second->note != NULL ? second->note : "",
                                 "",
                                 first->note != NULL ? first->note : ""};
    rl_record_set_texts(&record, texts, G_N_ELEMENTS(texts));
    emit(checker, &record);
}

static void tell_of_limit(struct rl_checker *checker)
{
    const enum rl_order_limit limit = rl_order_limit_of(checker->order);
    if (limit == RL_WITHIN_LIMITS || checker->has_told_of_limit ||
        (limit == RL_ORDER_UNSEEN && !checker->has_accesses))
        return;
    checker->has_told_of_limit = true;
    g_autofree char *text =
        limit == RL_OUT_OF_ROOM
            ? g_strdup_printf("races in the rest of the run, since following them took more than "
                              "%d MiB (try a smaller input)",
                              RL_ORDER_MEBIBYTES)
            : g_strdup("races in the rest of the run, since the ranks met in a way that ranklab "
                       "cannot follow, such as on a communicator from MPI_Comm_idup");
    union rl_any_record record;
    record.head = RL_HEAD(RL_REC_CHECKS_OFF, record.head);
    record.head.process = RL_NO_PROCESS;
    rl_record_set_texts(&record, (const char *const[]){text}, 1);
    emit(checker, &record);
}

void rl_checker_advance(struct rl_checker *checker)
{
    rl_order_advance(checker->order);
    tell_of_limit(checker);
}

/* A rank that was stopped may have taken its last records with it, which is no news. */
void rl_checker_finish(struct rl_checker *checker)
{
    rl_checker_advance(checker);
    rl_order_finish(checker->order);
    for (int rank = 0; rank < checker->model->ranks; rank++)
        if (!checker->model->processes[rank].exited)
            return;
    tell_of_limit(checker);
}
