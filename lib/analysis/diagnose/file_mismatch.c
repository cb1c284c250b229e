/* Ranks that take one turn on a file with different calls, or with arguments that must agree. */
#include "diagnose/diagnose.h"
#include "model/files.h"

const char *rl_advice_on_file_call(const char *call)
{
    if (!g_str_has_prefix(call, "MPI_File_"))
        return NULL;
    if (strcmp(call, "MPI_File_open") == 0)
        return "Every rank of the communicator must call MPI_File_open, at the same point among "
               "its collectives. For a file that one rank opens alone, pass MPI_COMM_SELF.";
    if (strstr(call, "_all") != NULL || strstr(call, "_ordered") != NULL)
        return "Every rank that opened the file must make a call with _all or _ordered in its "
               "name, and as often as the others. One with nothing to move gives a count of 0. To "
               "read or write alone, use MPI_File_read_at or MPI_File_write_at.";
    return "Every rank that opened the file must make this call too, and all in the same order. "
           "Look for one inside an `if` on the rank, or for a rank that returns early.";
}

static bool has_same_last_part(const char *a, const char *b)
{
    g_autofree char *first = g_path_get_basename(a), *second = g_path_get_basename(b);
    return strcmp(first, second) == 0;
}

/* Names may differ and still lead to one file, and each host may have it in another folder. */
static bool are_different_files(const struct rl_model *model, const struct rl_file_part *a,
                                const struct rl_file_part *b)
{
    const char *paths[] = {a->texts[RL_FILE_PATH], b->texts[RL_FILE_PATH]};
    if (a->texts[RL_FILE_NAME] == b->texts[RL_FILE_NAME] || *paths[0] == '\0' || *paths[1] == '\0')
        return false;
    if (strcmp(model->processes[a->rank].host, model->processes[b->rank].host) == 0)
        return paths[0] != paths[1] && (a->inode == 0 || a->inode != b->inode);
    return !has_same_last_part(paths[0], paths[1]) &&
           !has_same_last_part(a->texts[RL_FILE_NAME], b->texts[RL_FILE_NAME]);
}

enum {
    ALIKE = -1,
    OTHER_CALL = RL_FILE_TEXTS
};

/* The enum rl_file_text in which they differ, or one of the above. */
static int difference(const struct rl_model *model, const struct rl_file_part *a,
                      const struct rl_file_part *b)
{
    if (a->call != b->call)
        return OTHER_CALL;
    if (are_different_files(model, a, b))
        return RL_FILE_NAME;
    if (a->texts[RL_FILE_FIRST_VALUE] != b->texts[RL_FILE_FIRST_VALUE])
        return RL_FILE_FIRST_VALUE;
    return a->texts[RL_FILE_SECOND_VALUE] != b->texts[RL_FILE_SECOND_VALUE] ? RL_FILE_SECOND_VALUE
                                                                            : ALIKE;
}

/* Of those that have come, the lowest rank and the lowest that differs from it, if one does. */
struct contrast {
    const struct rl_file_turn *turn;
    const struct rl_file_part *first;
    const struct rl_file_part *second;
};

static struct contrast contrast_in(const struct rl_model *model, const struct rl_file_turn *turn)
{
    struct contrast contrast = {.turn = turn};
    RL_EACH (const struct rl_file_part, part, turn->parts)
        if (contrast.first == NULL || part->rank < contrast.first->rank)
            contrast.first = part;
    RL_EACH (const struct rl_file_part, part, turn->parts)
        if ((contrast.second == NULL || part->rank < contrast.second->rank) &&
            difference(model, contrast.first, part) != ALIKE)
            contrast.second = part;
    return contrast;
}

static const char *advice_on_argument(const char *call)
{
    if (strcmp(call, "MPI_File_open") == 0)
        return "Ranks that open a file together must all give the same mode. If some read and "
               "others write, give all of them MPI_MODE_RDWR.";
    if (strcmp(call, "MPI_File_set_view") == 0)
        return "Each rank may have its own displacement and filetype, but the etype's extent and "
               "the representation must be the same on all.";
    if (strcmp(call, "MPI_File_set_size") == 0 || strcmp(call, "MPI_File_preallocate") == 0)
        return "Every rank must give the size of the whole file, not that of its own share.";
    return "This call changes something that the ranks share, so all must give the same arguments.";
}

static struct rl_finding *headline(const struct rl_file_part *a, const struct rl_file_part *b,
                                   int text)
{
    const char *kind = "collective-mismatch";
    struct rl_finding *finding;
    if (text == OTHER_CALL) {
        finding = rl_finding_new(kind, "rank %d calls %s where rank %d calls %s", a->rank, a->call,
                                 b->rank, b->call);
        finding->advice = g_strdup(rl_advice_on_file_calls(a->call, b->call));
    } else if (text == RL_FILE_NAME) {
        finding =
            rl_finding_new(kind, "ranks %d and %d open different files together: \"%s\" and \"%s\"",
                           a->rank, b->rank, a->texts[text], b->texts[text]);
        finding->advice =
            g_strdup("All ranks of the communicator open one file. For a file of each "
                     "rank's own, pass MPI_COMM_SELF.");
    } else {
        finding =
            rl_finding_new(kind, "ranks %d and %d give %s different %s: %s and %s", a->rank,
                           b->rank, a->call, a->texts[text - 1], a->texts[text], b->texts[text]);
        finding->advice = g_strdup(advice_on_argument(a->call));
    }
    return finding;
}

const char *rl_advice_on_file_calls(const char *call, const char *other)
{
    /* Whoever has left a call out is often at the close. */
    const bool prefers_other =
        !g_str_has_prefix(call, "MPI_File_") ||
        (strcmp(call, "MPI_File_close") == 0 && rl_advice_on_file_call(other));
    return rl_advice_on_file_call(prefers_other ? other : call);
}

struct rl_finding *rl_file_mismatch(const struct rl_model *model)
{
    struct contrast earliest = {0};
    GHashTableIter turns;
    g_hash_table_iter_init(&turns, model->files->turns);
    for (void *turn; g_hash_table_iter_next(&turns, &turn, NULL);) {
        const struct contrast contrast = contrast_in(model, turn);
        if (contrast.second != NULL &&
            (earliest.turn == NULL || contrast.turn->arrival < earliest.turn->arrival))
            earliest = contrast;
    }
    if (earliest.turn == NULL)
        return NULL;
    const int text = difference(model, earliest.first, earliest.second);
    struct rl_finding *finding = headline(earliest.first, earliest.second, text);
    for (int rank = 0; rank < model->ranks; rank++) {
        RL_EACH (const struct rl_file_part, part, earliest.turn->parts) {
            if (part->rank != rank)
                continue;
            g_autofree char *note = NULL;
            if (text != OTHER_CALL && text != RL_FILE_NAME && part->call == earliest.first->call)
                note = g_strconcat("gives ", part->texts[text], NULL);
            rl_finding_cite(finding, rank, rl_model_site(model, rank, part->site), note);
        }
    }
    return finding;
}
