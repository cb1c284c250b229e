/* Tells the collector of each collective call on a file, and of the bytes that each access reaches.
 */
#include "probe/core/handles.h"
#include "probe/core/held_buffers.h"
#include "probe/mpi/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The collector keeps what these records say until the run ends. The ranks share each bound. */
enum {
    ALL_CALLS = 1 << 17,
    ALL_PIECES = 1 << 20,
    PIECES_FOR_A_HEAD = 3,
    RECORD_PIECES =
        (RL_RECORD_MAX - sizeof(struct rl_file_access_record) - 8) / sizeof(struct rl_file_piece)
};

static bool has_room(_Atomic uint64_t *used, uint64_t more, uint64_t for_all_ranks)
{
    if ((*used += more) * (uint64_t)rl_own_block->setup.world <= for_all_ranks)
        return true;
    rl_raise_flags(RL_STATE_FILES_UNFOLLOWED);
    return false;
}

void rl_record_file_call(const struct rl_file_call *call, const char *const alike[RL_FILE_TEXTS],
                         uint64_t inode)
{
    static _Atomic uint64_t used;
    struct rl_file *file = call->file;
    if (file->channel == RL_CHANNEL_UNKNOWN)
        return;
    const uint64_t turn = file->turns++;
    if ((turn > 0 && file->group->size == 1) || !has_room(&used, 1, ALL_CALLS))
        return;
    const char *texts[RL_FILE_TEXTS];
    for (int i = 0; i < RL_FILE_TEXTS; i++)
        texts[i] = alike != NULL && alike[i] != NULL ? alike[i] : "";
    union rl_any_record record;
    record.file_call =
        (struct rl_file_call_record){RL_HEAD(RL_REC_FILE_CALL, record.file_call), file->channel,
                                     turn, inode, file->group->members};
    record.head.site = call->site;
    rl_record_set_texts(&record, texts, RL_FILE_TEXTS);
    rl_deliver(&record.head);
}

bool rl_follows_accesses(const struct rl_file *file)
{
    return rl_strict() && file->channel != RL_CHANNEL_UNKNOWN && rl_own_block->setup.world > 1 &&
           !(file->mode & (MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL));
}

void rl_free_view(struct rl_file_view *view)
{
    rl_spans_free(&view->spans);
    free(view->ends);
    *view = (struct rl_file_view){0};
}

void rl_set_view(struct rl_file *file, int64_t start, MPI_Datatype unit, MPI_Datatype tile,
                 const char *representation)
{
    struct rl_file_view *view = &file->view;
    rl_free_view(view);
    if (strcasecmp(representation, "native") != 0)
        return; /* a value's size in the file is then not its size in memory */
    *view = (struct rl_file_view){.start = start,
                                  .unit = (int64_t)rl_payload(1, unit),
                                  .tile_bytes = (int64_t)rl_payload(1, tile),
                                  .tile_stride = rl_stride_of(tile),
                                  .spans.limit = ALL_PIECES / (size_t)rl_own_block->setup.world};
    if (!rl_follows_accesses(file))
        return;
    rl_spans_add(&view->spans, 0, 1, tile);
    view->ends = rl_probe_memory(view->spans.count * sizeof *view->ends);
    int64_t total = 0;
    for (size_t i = 0; i < view->spans.count; i++)
        view->ends[i] = total += view->spans.items[i].end - view->spans.items[i].start;
    if (total != view->tile_bytes)
        rl_spans_free(&view->spans);
}

/* The bytes of the file from a place in the view up to the next gap, but at most `most`. */
static struct rl_span span_at(const struct rl_file_view *view, int64_t place, int64_t most)
{
    const int64_t within = place % view->tile_bytes;
    size_t low = 0, high = view->spans.count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (view->ends[middle] > within)
            high = middle;
        else
            low = middle + 1;
    }
    const int64_t left = view->ends[low] - within;
    const int64_t start = view->start + place / view->tile_bytes * view->tile_stride +
                          view->spans.items[low].end - left;
    const bool has_no_gaps = view->spans.count == 1 && view->tile_bytes == view->tile_stride;
    return (struct rl_span){start, start + (has_no_gaps || most < left ? most : left)};
}

/* A write's bytes in the file's order, or NULL. `*copy` is for the caller to free. */
static const char *bytes_written(const struct rl_file_data *data, int64_t bytes, void **copy)
{
    if (!rl_is_derived(data->type) && rl_stride_of(data->type) * data->count == bytes)
        return data->buffer;
    if (bytes > INT_MAX || (*copy = malloc((size_t)bytes)) == NULL)
        return NULL;
    int used = 0;
    PMPI_Pack(data->buffer, data->count, data->type, *copy, (int)bytes, &used, MPI_COMM_SELF);
    return *copy;
}

static void deliver_pieces(union rl_any_record *record)
{
    const size_t end =
        record->head.text + record->file_access.piece_count * sizeof(struct rl_file_piece);
    memset(record->bytes + end, 0, 8);
    record->head.size = (uint16_t)(end + 8);
    if (record->file_access.piece_count > 0)
        rl_deliver(&record->head);
    record->file_access.piece_count = 0;
}

static struct rl_file_access_record head_of(const struct rl_file_call *call, uint64_t turn)
{
    struct rl_file_access_record access = {
        .head = RL_HEAD(RL_REC_FILE_ACCESS, access),
        .file = call->file->channel,
        .turn = turn,
        .syncs = call->file->syncs,
        .flags = (call->kind == RL_OP_FILE_WRITE ? RL_FILE_WRITES : 0) |
                 (call->file->is_atomic ? RL_FILE_ATOMIC : 0)};
    access.head.site = call->site;
    access.head.text = sizeof access;
    return access;
}

void rl_record_file_access(const struct rl_file_call *call, int64_t offset, uint64_t turn,
                           const struct rl_file_data *data)
{
    static _Atomic uint64_t used;
    const struct rl_file_view *view = &call->file->view;
    const int64_t bytes = (int64_t)rl_payload(data->count, data->type);
    if (bytes == 0 || view->spans.count == 0 || !has_room(&used, PIECES_FOR_A_HEAD, ALL_PIECES)) {
        rl_raise_flags(bytes > 0 ? RL_STATE_FILES_UNFOLLOWED : 0);
        return;
    }
    void *copy = NULL;
    const char *written = call->kind == RL_OP_FILE_WRITE ? bytes_written(data, bytes, &copy) : NULL;
    union rl_any_record record;
    record.file_access = head_of(call, turn);
    for (int64_t done = 0; done < bytes && has_room(&used, 1, ALL_PIECES);) {
        const struct rl_span span = span_at(view, offset * view->unit + done, bytes - done);
        struct rl_file_piece piece = {(uint64_t)span.start, (uint64_t)(span.end - span.start), 0};
        if (written != NULL)
            piece.digest = rl_fingerprint(written + done, piece.bytes);
        memcpy(record.bytes + record.head.text + record.file_access.piece_count++ * sizeof piece,
               &piece, sizeof piece);
        if (record.file_access.piece_count == RECORD_PIECES)
            deliver_pieces(&record);
        done += span.end - span.start;
    }
    deliver_pieces(&record);
    free(copy);
}
