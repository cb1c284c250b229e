#include "model/index.h"

#include "trace/file.h"

/* A table that reaches its limit is halved, and seeks then read twice as far. */
enum {
    FIRST_PIECE_BYTES = 64 * 1024,
    MAX_ENTRIES = 32 * 1024
};

void rl_index_open(struct rl_index *index, FILE *file)
{
    *index = (struct rl_index){.file = file,
                               .offset = (uint64_t)ftello(file),
                               .piece_bytes = FIRST_PIECE_BYTES,
                               .pieces = g_array_new(false, false, sizeof(struct rl_piece)),
                               .checkpoints = g_array_new(false, false, sizeof(struct rl_span))};
}

void rl_index_close(struct rl_index *index)
{
    fclose(index->file);
    g_array_unref(index->pieces);
    g_array_unref(index->checkpoints);
}

static uint64_t time_of(const struct rl_index *index, const struct rl_record *head)
{
    const bool is_ranks = head->process < RL_MAX_RANKS && head->kind != RL_REC_CHECKPOINT &&
                          head->kind != RL_REC_END && index->clocks[head->process].rate > 0;
    const struct rl_clock *clock = is_ranks ? &index->clocks[head->process] : &index->run_clock;
    if (head->time <= clock->origin)
        return 0;
    const double time = (double)(head->time - clock->origin) * clock->rate;
    return time < (double)RL_LATEST_TIME ? (uint64_t)time : RL_LATEST_TIME;
}

static void note_clock(struct rl_index *index, const union rl_any_record *record)
{
    if (record->head.kind == RL_REC_RUN && index->run_clock.rate == 0) {
        index->run_clock = (struct rl_clock){record->head.time, 1};
        index->processes = (int)MIN(record->run.processes, RL_MAX_RANKS);
    } else if (record->head.kind == RL_REC_PROCESS && record->head.process < RL_MAX_RANKS) {
        index->clocks[record->head.process] =
            (struct rl_clock){record->process.clock_origin, record->process.clock_rate};
    }
}

static void halve_pieces(struct rl_index *index)
{
    struct rl_piece *pieces = &g_array_index(index->pieces, struct rl_piece, 0);
    for (size_t i = 0; i < MAX_ENTRIES / 2; i++) {
        const struct rl_piece a = pieces[2 * i], b = pieces[2 * i + 1];
        pieces[i] = (struct rl_piece){a.offset, b.end, MIN(a.earliest, b.earliest),
                                      MAX(a.latest, b.latest)};
    }
    g_array_set_size(index->pieces, MAX_ENTRIES / 2);
    index->piece_bytes *= 2;
}

static void note_piece(struct rl_index *index, uint64_t end, uint64_t time)
{
    GArray *pieces = index->pieces;
    struct rl_piece *last =
        pieces->len > 0 ? &g_array_index(pieces, struct rl_piece, pieces->len - 1) : NULL;
    if (last != NULL && last->end - last->offset < index->piece_bytes) {
        *last = (struct rl_piece){last->offset, end, MIN(last->earliest, time),
                                  MAX(last->latest, time)};
        return;
    }
    if (last != NULL && pieces->len == MAX_ENTRIES)
        halve_pieces(index);
    g_array_append_vals(pieces, &(struct rl_piece){index->offset, end, time, time}, 1);
}

static void add_checkpoint(GArray *checkpoints, struct rl_span checkpoint)
{
    if (checkpoints->len == MAX_ENTRIES) {
        for (size_t i = 0; i < MAX_ENTRIES / 2; i++)
            g_array_index(checkpoints, struct rl_span, i) =
                g_array_index(checkpoints, struct rl_span, 2 * i);
        g_array_set_size(checkpoints, MAX_ENTRIES / 2);
    }
    g_array_append_val(checkpoints, checkpoint);
}

/* A checkpoint counts once some other record follows its snapshots, which shows they are whole. */
static void note_checkpoint(struct rl_index *index, const union rl_any_record *record,
                            uint64_t time)
{
    const struct rl_record *head = &record->head;
    struct rl_span *open = &index->open_checkpoint;
    if (rl_is_snapshot(head)) {
        open->to = MAX(open->to, time);
        return;
    }
    if (open->to != 0 && open->from != 0)
        add_checkpoint(index->checkpoints, *open);
    const bool opens = head->kind == RL_REC_CHECKPOINT && !record->checkpoint.is_undated;
    *open = (struct rl_span){opens ? time : 0, 0};
}

rl_status rl_index_extend(struct rl_index *index, rl_visitor *visit, void *context)
{
    if (fseeko(index->file, (off_t)index->offset, SEEK_SET) != 0)
        return RL_ERR_IO;
    union rl_any_record record;
    uint64_t time;
    do {
        uint64_t end = index->offset;
        const rl_status status = rl_trace_read_counting(index->file, &record, &end);
        if (status != RL_OK && status != RL_END)
            return status;
        note_clock(index, &record);
        time = time_of(index, &record.head);
        note_piece(index, end, time);
        note_checkpoint(index, &record, time);
        index->offset = end;
    } while (!rl_record_fits(&record, index->processes) || visit(context, &record, time));
    return RL_OK;
}

static bool touches(const struct rl_piece *piece, struct rl_span span)
{
    return piece->earliest <= span.to && piece->latest >= span.from;
}

static bool scan_piece(const struct rl_index *index, const struct rl_piece *piece,
                       struct rl_span span, rl_visitor *visit, void *context)
{
    union rl_any_record record;
    if (fseeko(index->file, (off_t)piece->offset, SEEK_SET) != 0)
        return false;
    for (uint64_t offset = piece->offset; offset < piece->end;) {
        const rl_status status = rl_trace_read_counting(index->file, &record, &offset);
        if (status != RL_OK && status != RL_END)
            return false; /* the file was changed after it was indexed */
        const uint64_t time = time_of(index, &record.head);
        if (time >= span.from && time <= span.to && rl_record_fits(&record, index->processes) &&
            !visit(context, &record, time))
            return false;
    }
    return true;
}

void rl_index_scan(const struct rl_index *index, struct rl_span span, rl_visitor *visit,
                   void *context)
{
    RL_EACH (const struct rl_piece, piece, index->pieces)
        if (touches(piece, span) && !scan_piece(index, piece, span, visit, context))
            return;
}

uint64_t rl_index_bytes(const struct rl_index *index, struct rl_span span)
{
    uint64_t bytes = 0;
    RL_EACH (const struct rl_piece, piece, index->pieces)
        bytes += touches(piece, span) ? piece->end - piece->offset : 0;
    return bytes;
}

uint64_t rl_index_read_on(const struct rl_index *index, uint64_t offset, uint64_t bytes,
                          rl_visitor *visit, void *context)
{
    const uint64_t start = offset;
    RL_EACH (const struct rl_piece, piece, index->pieces) {
        if (piece->end <= offset || offset - start >= bytes)
            continue;
        const struct rl_piece rest = {.offset = MAX(piece->offset, offset), .end = piece->end};
        scan_piece(index, &rest, (struct rl_span){0, RL_LATEST_TIME}, visit, context);
        offset = piece->end;
    }
    return offset;
}

/* Each find narrows the span, so that only a few more pieces can hold a nearer one. */
struct search {
    struct rl_span span;
    enum rl_direction direction;
    rl_visitor *wanted;
    void *context;
    bool found;
};

static bool narrow(void *context, const union rl_any_record *record, uint64_t time)
{
    struct search *search = context;
    if (time >= search->span.from && time <= search->span.to &&
        search->wanted(search->context, record, time)) {
        *(search->direction == RL_FORWARD ? &search->span.to : &search->span.from) = time;
        search->found = true;
    }
    return true;
}

bool rl_index_find(const struct rl_index *index, uint64_t *time, enum rl_direction direction,
                   rl_visitor *wanted, void *context)
{
    const bool forward = direction == RL_FORWARD;
    if (!forward && *time == 0)
        return false;
    struct search search = {forward ? (struct rl_span){*time + 1, RL_LATEST_TIME}
                                    : (struct rl_span){0, *time - 1},
                            direction, wanted, context, false};
    const guint count = index->pieces->len;
    for (guint i = 0; i < count; i++) {
        const struct rl_piece *piece =
            &g_array_index(index->pieces, struct rl_piece, forward ? i : count - 1 - i);
        if (touches(piece, search.span))
            scan_piece(index, piece, search.span, narrow, &search);
    }
    if (search.found)
        *time = forward ? search.span.to : search.span.from;
    return search.found;
}

int rl_index_checkpoint_before(const struct rl_index *index, uint64_t time)
{
    int number = (int)index->checkpoints->len - 1;
    while (number >= 0 && g_array_index(index->checkpoints, struct rl_span, number).to > time)
        number--;
    return number;
}
