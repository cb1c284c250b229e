/* Adds to a stage's trace what only its check knows, so that a replay can show that too. */
#include "course/attempt.h"
#include "trace/file.h"

static uint64_t bytes_moved(const rl_case *c, int from, int to)
{
    uint64_t bytes = 0;
    for (const rl_step *step = rl_steps(c, from); step->kind != RL_STEP_END; step++) {
        const bool has_target = step->kind == RL_STEP_SEND || step->kind == RL_STEP_PUT ||
                                step->kind == RL_STEP_GET || step->kind == RL_STEP_ATOMIC;
        if (to == RL_TO_ALL ? step->kind == RL_STEP_COLLECTIVE && !step->manages
                            : has_target && step->peer == to)
            bytes += step->bytes;
    }
    return bytes;
}

static bool states_traffic(const rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        if (c->file->ranks[rank].expected != NULL)
            return true;
    return false;
}

static void note_traffic(struct rl_trace_writer *writer, const rl_case *c)
{
    for (int from = 0; from < c->ranks; from++) {
        const uint64_t *expected = c->file->ranks[from].expected;
        for (int to = RL_TO_ALL; to < c->ranks; to++) {
            struct rl_expected_record record = {
                RL_HEAD(RL_REC_EXPECTED, record), expected != NULL ? expected[to - RL_TO_ALL] : 0,
                bytes_moved(c, from, to), to == RL_TO_ALL ? RL_PEER_NONE : to, 0};
            record.head.process = (uint32_t)from;
            if (record.expected != 0 || record.actual != 0)
                rl_trace_write(writer, &record.head);
        }
    }
}

static char *describe_cases(const GPtrArray *cases)
{
    GString *lines = g_string_new("");
    for (guint i = 0; i < cases->len; i++) {
        const char *description = ((const rl_case *)cases->pdata[i])->file->description;
        g_string_append_printf(lines, "%s\n", description != NULL ? description : "");
    }
    return g_string_free(lines, false);
}

static void note_stage(struct rl_trace_writer *writer, const struct rl_stage *stage,
                       const GPtrArray *cases, const struct rl_finding *finding,
                       uint32_t rejected_case)
{
    static const struct rl_finding none;
    struct rl_place place = {.rank = RL_NO_RANK};
    if (finding == NULL)
        finding = &none;
    else if (finding->places->len > 0)
        place = g_array_index(finding->places, struct rl_place, 0);
    g_autofree char *described = describe_cases(cases);
    const char *texts[] = {stage->id,  stage->title,    finding->kind,   finding->message,
                           place.file, finding->detail, finding->advice, described};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        texts[i] = texts[i] != NULL ? texts[i] : "";
    union rl_any_record record;
    record.stage = (struct rl_stage_record){RL_HEAD(RL_REC_STAGE, record.stage), stage->topology,
                                            (uint32_t)place.line, rejected_case, 0};
    const rl_case *rejected = rejected_case > 0 ? cases->pdata[rejected_case - 1] : NULL;
    if (rejected != NULL && rejected->file->rejection.step != NULL && place.line > 0)
        record.head.site = rejected->file->rejection.step->site;
    record.head.process = place.rank >= 0 ? (uint32_t)place.rank : RL_NO_PROCESS;
    rl_record_set_texts(&record, texts, G_N_ELEMENTS(texts));
    rl_trace_write(writer, &record.head);
}

void rl_note_verdict(const char *trace, const struct rl_stage *stage, const GPtrArray *cases,
                     guint number, const struct rl_finding *finding)
{
    /* The verdict stands without this, so a trace that cannot be written to is no error. */
    struct rl_trace_writer writer = {.file = fopen(trace, "ae"), .cap = UINT64_MAX};
    if (writer.file == NULL)
        return;
    const rl_case *rejected = finding != NULL ? cases->pdata[number] : NULL;
    note_stage(&writer, stage, cases, finding, rejected != NULL ? number + 1 : 0);
    if (rejected != NULL && rejected->file->rejection.flaw == RL_WRONG_TRAFFIC &&
        states_traffic(rejected))
        note_traffic(&writer, rejected);
    fclose(writer.file);
}
