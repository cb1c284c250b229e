/* The JSON trace event format, which ui.perfetto.dev and chrome://tracing open. */
#include "export/export.h"

#include "base/clock.h"
#include "order/order.h"
#include "sandbox/job.h"
#include "text/layout.h"
#include "text/text.h"

#include <inttypes.h>
#include <jansson.h>

enum {
    THREADS = 64,
    THREAD_IDS = 1000, /* for each rank, as they must differ from all other ids */
    TIME_DIGITS = 15
};

struct events {
    const struct rl_model *model;
    FILE *out;
    bool has_any;
    rl_order *order; /* NULL if events are missing, since it would join the wrong ends */
    uint64_t arrows;
    int depths[RL_MAX_RANKS][THREADS];
};

static json_t *text_of(const char *raw)
{
    g_autofree char *text = rl_escape_controls(raw, -1);
    return json_string(text);
}

/* Takes `more`, which may be NULL. A rank's number plus 1 is its process, as 0 is the kernel's. */
static void emit(struct events *events, const char *phase, const char *name,
                 const struct rl_record *head, uint64_t time, json_t *more)
{
    json_auto_t *event = json_pack("{ss, so, si, si, sf}", "ph", phase, "name", text_of(name),
                                   "pid", (int)head->process + 1, "tid",
                                   ((int)head->process + 1) * THREAD_IDS + head->thread % THREADS,
                                   "ts", (double)time / RL_MICROSECOND);
    if (more != NULL)
        json_object_update_new(event, more);
    fputs(events->has_any ? ",\n" : "\n", events->out);
    events->has_any = true;
    json_dumpf(event, events->out, JSON_COMPACT | JSON_REAL_PRECISION(TIME_DIGITS));
}

static void add_call(struct events *events, const union rl_any_record *record, uint64_t time)
{
    const struct rl_record *head = &record->head;
    const struct rl_site *site = rl_model_site(events->model, (int)head->process, head->site);
    int *depth = &events->depths[head->process][head->thread % THREADS];
    /* Dropped events can leave a call with no end, or an end with no call. */
    int keep = 0;
    if (head->kind == RL_REC_LEAVE)
        keep = MAX(*depth - 1, 0);
    else if (record->call.parent != 0)
        keep = *depth;
    for (; *depth > keep; --*depth)
        emit(events, "E", "", head, time, NULL);
    if (head->kind == RL_REC_LEAVE)
        return;
    ++*depth;
    emit(events, "B", site->name, head, time,
         json_pack("{ss, s{so, sI}}", "cat", rl_api_name(site->api), "args", "file",
                   text_of(site->file), "line", (json_int_t)site->line));
}

/* An arrow needs a slice at each end, and only MPI's calls are sure to give it one. */
static void add_arrow_end(struct events *events, const char *phase,
                          const struct rl_message_end *end)
{
    const struct rl_record head = {.process = (uint32_t)end->process, .thread = end->thread};
    if (end->op.api != RL_API_MPI)
        emit(events, "X", rl_op_name(end->op.kind), &head, end->time,
             json_pack("{ss, si}", "cat", "message", "dur", 0));
    /* Perfetto reads an arrow's id as a hexadecimal number. */
    const struct label id = label_of("%#" PRIx64, events->arrows);
    emit(events, phase, "message", &head, end->time,
         json_pack("{ss, ss, ss}", "cat", "message", "id", id.text, "bp", "e"));
}

static void add_arrow(void *context, const struct rl_message_end *send,
                      const struct rl_message_end *receive)
{
    struct events *events = context;
    if (receive->op.kind != RL_OP_RECV || receive->is_guess)
        return;
    events->arrows++;
    add_arrow_end(events, "s", send);
    add_arrow_end(events, "f", receive);
}

static void add_operation(struct events *events, const struct rl_op_record *record, uint64_t time)
{
    const struct rl_op *op = &record->op;
    emit(events, record->head.kind == RL_REC_START ? "b" : "e", rl_op_name(op->kind), &record->head,
         time,
         json_pack("{ss, s{ss}, s{so, sI, ss}}", "cat", rl_api_name(op->api), "id2", "local",
                   label_of("%#" PRIx64, op->id).text, "args", "peer",
                   op->peer >= 0 ? json_integer(op->peer) : json_null(), "bytes",
                   (json_int_t)op->bytes, "tag", label_of("%" PRIu64, op->tag).text));
}

static void add_event(void *context, const union rl_any_record *record,
                      const struct rl_timestamp *now)
{
    (void)now;
    struct events *events = context;
    const struct rl_record *head = &record->head;
    const uint64_t time = head->time;
    if (head->kind == RL_REC_ENTER || head->kind == RL_REC_LEAVE)
        add_call(events, record, time);
    else if (head->kind == RL_REC_START || head->kind == RL_REC_FINISH)
        add_operation(events, &record->op, time);
    else if (head->kind == RL_REC_MARK || head->kind == RL_REC_OUTPUT ||
             head->kind == RL_REC_REPORT || (head->kind == RL_REC_KERNEL && head->site == 0))
        emit(events, "i", rl_record_text(record, 0), head, time, json_pack("{ss}", "s", "t"));
}

static bool add_record(void *context, const union rl_any_record *original, uint64_t time)
{
    struct events *events = context;
    if (original->head.process >= (uint32_t)events->model->ranks)
        return true;
    union rl_any_record record;
    memcpy(&record, original, original->head.size);
    record.head.time = time;
    if (events->order != NULL) {
        rl_order_add(events->order, &record);
        rl_order_advance(events->order);
    } else {
        add_event(events, &record, NULL);
    }
    return !rl_interrupted;
}

/* A call that never returned, as in a deadlock, is drawn to the end of the run. */
static void close_calls(struct events *events, uint64_t end)
{
    for (int rank = 0; rank < events->model->ranks; rank++)
        for (int thread = 0; thread < THREADS; thread++)
            while (events->depths[rank][thread]-- > 0)
                emit(events, "E", "", &(struct rl_record){.process = rank, .thread = thread}, end,
                     NULL);
}

/* A viewer shows a process's name beside its times, and has no other place that all would see. */
static void name_process(struct events *events, int rank)
{
    const struct rl_model *model = events->model;
    const char *role = model->processes[rank].is_switch ? "software switch" : "rank";
    g_autofree char *name = model->machine != NULL ? g_strdup_printf("%s %d (modelled time on %s)",
                                                                     role, rank, model->machine)
                                                   : g_strdup_printf("%s %d", role, rank);
    emit(events, "M", "process_name", &(struct rl_record){.process = rank}, 0,
         json_pack("{s{so}}", "args", "name", text_of(name)));
}

void export_perfetto(rl_replay *replay, FILE *out)
{
    g_autofree struct events *events = g_new(struct events, 1);
    *events = (struct events){.model = replay->model, .out = out};
    const struct rl_order_observer observer = {
        .event = add_event, .message = add_arrow, .context = events};
    g_autoptr(rl_order) order = rl_order_new(replay->model->ranks, observer);
    if (rl_model_dropped(replay->model) == 0)
        events->order = order;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (int rank = 0; rank < replay->model->ranks; rank++)
        name_process(events, rank);
    rl_index_scan(&replay->index, (struct rl_span){0, RL_LATEST_TIME}, add_record, events);
    rl_order_finish(order);
    close_calls(events, replay->duration);
    fputs("\n]}\n", out);
}
