/* One row for each operation, in the order in which they finish. */
#include "export/export.h"

#include "sandbox/job.h"
#include "text/text.h"

#include <inttypes.h>

struct operation {
    int rank;
    struct rl_op op;
    uint64_t start;
};

struct sheet {
    const struct rl_model *model;
    FILE *out;
    GTree *open; /* struct operation, as its own key */
};

static int compare(const void *first, const void *second, void *unused)
{
    (void)unused;
    const struct operation *a = first, *b = second;
    return a->rank != b->rank ? a->rank - b->rank : (a->op.id > b->op.id) - (a->op.id < b->op.id);
}

static void write_text(FILE *out, const char *raw)
{
    g_autofree char *cell = rl_csv_cell(raw);
    fprintf(out, ",%s", cell);
}

static void write_row(const struct sheet *sheet, const struct operation *operation,
                      const uint64_t *end)
{
    const struct rl_op *op = &operation->op;
    const struct rl_site *site = rl_model_site(sheet->model, operation->rank, op->site);
    FILE *out = sheet->out;
    fprintf(out, "%d,%" PRIu64 ",", operation->rank, operation->start);
    if (end != NULL)
        fprintf(out, "%" PRIu64, *end);
    fprintf(out, ",%s,%s,", rl_api_name(op->api), rl_op_name(op->kind));
    if (op->peer >= 0)
        fprintf(out, "%d", op->peer);
    fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%d,%d", op->bytes,
            op->flags & RL_OP_ANY_TAG && end == NULL ? 0 : op->tag,
            rl_op_is_traffic(op) && !(op->flags & RL_OP_WITHDRAWN),
            (op->flags & RL_OP_NESTED) != 0);
    write_text(out, site->name);
    write_text(out, site->file);
    fprintf(out, ",%u", site->line);
    write_text(out, site->function);
    if (sheet->model->machine != NULL)
        write_text(out, sheet->model->machine);
    fputs("\r\n", out);
}

static bool add_record(void *context, const union rl_any_record *record, uint64_t time)
{
    const struct sheet *sheet = context;
    if ((record->head.kind != RL_REC_START && record->head.kind != RL_REC_FINISH) ||
        record->head.process >= (uint32_t)sheet->model->ranks)
        return true;
    struct operation operation = {(int)record->head.process, record->op.op, time};
    const struct operation *started = g_tree_lookup(sheet->open, &operation);
    if (record->head.kind == RL_REC_START && started == NULL) {
        struct operation *kept = g_memdup2(&operation, sizeof operation);
        g_tree_insert(sheet->open, kept, kept);
    } else if (record->head.kind == RL_REC_FINISH && started != NULL) {
        operation.start = started->start;
        write_row(sheet, &operation, &time);
        g_tree_remove(sheet->open, &operation);
    }
    return !rl_interrupted;
}

static gboolean add_unfinished(void *operation, void *unused, void *sheet)
{
    (void)unused;
    write_row(sheet, operation, NULL);
    return false;
}

void export_csv(rl_replay *replay, FILE *out)
{
    g_autoptr(GTree) open = g_tree_new_full(compare, NULL, g_free, NULL);
    struct sheet sheet = {replay->model, out, open};
    fputs("rank,start_ns,end_ns,api,op,peer,bytes,tag,traffic,nested,call,file,line,function", out);
    fputs(replay->model->machine != NULL ? ",modelled_on\r\n" : "\r\n", out);
    rl_index_scan(&replay->index, (struct rl_span){0, RL_LATEST_TIME}, add_record, &sheet);
    g_tree_foreach(open, add_unfinished, &sheet);
}
