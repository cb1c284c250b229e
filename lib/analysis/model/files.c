#include "model/files.h"

#include "model/model.h"

static guint hash_turn(const void *key)
{
    const struct rl_file_turn *turn = key;
    return g_int64_hash(&turn->file) + (guint)turn->turn;
}

static gboolean is_same_turn(const void *first, const void *second)
{
    const struct rl_file_turn *a = first, *b = second;
    return a->file == b->file && a->turn == b->turn;
}

static void free_turn(void *turn)
{
    g_array_unref(((struct rl_file_turn *)turn)->parts);
    g_free(turn);
}

struct rl_files *rl_files_new(void)
{
    struct rl_files *files = g_new0(struct rl_files, 1);
    files->openings = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    files->turns = g_hash_table_new_full(hash_turn, is_same_turn, free_turn, NULL);
    return files;
}

void rl_files_free(struct rl_files *files)
{
    g_hash_table_unref(files->openings);
    g_hash_table_unref(files->turns);
    g_free(files);
}

static guint count_ranks(const struct rl_rank_set *ranks)
{
    guint count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ranks->words); i++)
        count += (guint)__builtin_popcountll(ranks->words[i]);
    return count;
}

static bool has_identical_parts(const struct rl_file_turn *turn)
{
    const struct rl_file_part *first = &g_array_index(turn->parts, struct rl_file_part, 0);
    RL_EACH (const struct rl_file_part, part, turn->parts)
        if (part->call != first->call ||
            memcmp(part->texts, first->texts, RL_FILE_PATH * sizeof *part->texts) != 0)
            return false;
    return true;
}

static void add_opening(struct rl_files *files, const struct rl_file_call_record *call,
                        const struct rl_file_part *part)
{
    struct rl_opening *opening = g_new(struct rl_opening, 1);
    *opening = (struct rl_opening){call->file, part->rank, part->texts[RL_FILE_NAME],
                                   part->texts[RL_FILE_PATH], call->members};
    g_hash_table_insert(files->openings, &opening->file, opening);
}

void rl_model_add_file_call(struct rl_model *model, const union rl_any_record *record)
{
    struct rl_files *files = model->files;
    const struct rl_file_call_record *call = &record->file_call;
    struct rl_file_part part = {
        .rank = (int)call->head.process, .site = call->head.site, .inode = call->inode};
    part.call = g_string_chunk_insert_const(model->strings,
                                            rl_model_site(model, part.rank, part.site)->name);
    for (size_t i = 0; i < RL_FILE_TEXTS; i++)
        part.texts[i] = g_string_chunk_insert_const(model->strings, rl_record_text(record, i));
    if (call->turn == 0 && !g_hash_table_contains(files->openings, &call->file))
        add_opening(files, call, &part);

    const struct rl_file_turn key = {call->file, call->turn, files->turn_count, NULL};
    struct rl_file_turn *turn = g_hash_table_lookup(files->turns, &key);
    if (turn == NULL) {
        turn = g_memdup2(&key, sizeof key);
        turn->parts = g_array_new(false, false, sizeof part);
        g_hash_table_add(files->turns, turn);
        files->turn_count++;
    }
    if (turn->parts->len < RL_MAX_RANKS)
        g_array_append_val(turn->parts, part);
    if (turn->parts->len == count_ranks(&call->members) && has_identical_parts(turn))
        g_hash_table_remove(files->turns, turn);
}
