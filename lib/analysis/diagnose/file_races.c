/*
 * Two ranks reach the same bytes of a file, and one writes. The standard defines the outcome only
 * in atomic mode, or with a sync, a barrier and a sync between the two, for which a close and a new
 * opening also serve. It is an error if nothing at all orders them. If something does, two
 * writes get a warning. A read gets none, since MPICH's own tests read behind a bare
 * barrier.
 */
#include "diagnose/checks.h"
#include "diagnose/file_history.h"
#include "diagnose/finding.h"

#include <inttypes.h>
#include <ranklab/random.h>

enum lack {
    IN_ONE_CALL, /* they are parts of one collective call */
    UNORDERED,
    UNSYNCED,
};

/* The lowest bytes at which two lines clash in one way. */
struct clash {
    uint64_t key;
    enum lack lack;
    struct rl_file_use first, second;
};

struct rl_file_check {
    struct rl_checker *checker;
    const struct rl_model *model;
    GHashTable *by_opening; /* to its history */
    GHashTable *by_path;    /* the same of writes, for ranks that open one file separately */
    GHashTable *clashes;
};

struct rl_file_check *rl_file_check_new(struct rl_checker *checker, const struct rl_model *model)
{
    const struct rl_file_check check = {
        checker, model, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_tree_unref),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_tree_unref),
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return g_memdup2(&check, sizeof check);
}

void rl_file_check_free(struct rl_file_check *check)
{
    g_hash_table_unref(check->by_opening);
    g_hash_table_unref(check->by_path);
    g_hash_table_unref(check->clashes);
    g_free(check);
}

static bool writes(const struct rl_file_use *use)
{
    return use->flags & RL_FILE_WRITES;
}

static bool share_a_rank(const struct rl_rank_set *a, const struct rl_rank_set *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(a->words); i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

static bool may_clash(const struct rl_file_use *a, const struct rl_file_use *b)
{
    if (a->rank == b->rank || !(writes(a) || writes(b)))
        return false;
    /* As when every rank writes the header: whichever comes last, the file is the same. */
    if (writes(a) && writes(b) && a->bytes.start == b->bytes.start &&
        a->bytes.end == b->bytes.end && a->digest == b->digest)
        return false;
    if (a->opening != b->opening) /* a common member could order one after the other */
        return !share_a_rank(&a->opening->members, &b->opening->members);
    return !((a->flags | b->flags) & RL_FILE_ATOMIC);
}

/* The model interns a site's strings, so their addresses tell lines apart. */
static uint64_t line_of(const struct rl_file_check *check, const struct rl_file_use *use)
{
    const struct rl_site *site = rl_own_frame(rl_model_site(check->model, use->rank, use->site));
    return rl_mix(rl_mix(GPOINTER_TO_SIZE(site->file), GPOINTER_TO_SIZE(site->name)), site->line);
}

static int by_place(const void *first, const void *second)
{
    const struct clash *a = first, *b = second;
    const uint64_t keys[][2] = {{MAX(a->first.bytes.start, a->second.bytes.start),
                                 MAX(b->first.bytes.start, b->second.bytes.start)},
                                {(uint64_t)a->first.rank, (uint64_t)b->first.rank},
                                {(uint64_t)a->second.rank, (uint64_t)b->second.rank},
                                {a->lack, b->lack}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static uint64_t lines_of(const struct rl_file_check *check, const struct clash *clash)
{
    return line_of(check, &clash->first) + line_of(check, &clash->second);
}

static void note_clash(const struct rl_file_check *check, struct clash clash, enum lack lack)
{
    clash.lack = lack;
    clash.key = rl_mix(lines_of(check, &clash), lack);
    const struct clash *known = g_hash_table_lookup(check->clashes, &clash.key);
    if (known == NULL || by_place(&clash, known) < 0)
        g_hash_table_add(check->clashes, g_memdup2(&clash, sizeof clash));
}

struct comparison {
    const struct rl_file_check *check;
    const struct rl_file_use *use;
    const struct rl_timestamp *now;
};

static void compare(void *context, const struct rl_file_use *earlier)
{
    const struct comparison *comparison = context;
    const struct rl_file_use *later = comparison->use;
    if (!may_clash(earlier, later))
        return;
    const bool is_ordered = rl_precedes(earlier->event, comparison->now);
    const bool is_one_opening = earlier->opening == later->opening;
    /* A write is named ahead of a read, and otherwise the one that precedes or the lower rank. */
    bool goes_first = is_ordered || earlier->rank < later->rank;
    if (writes(earlier) != writes(later))
        goes_first = writes(earlier);
    const struct clash clash = {.first = goes_first ? *earlier : *later,
                                .second = goes_first ? *later : *earlier};
    if (is_one_opening && earlier->turn != 0 && earlier->turn == later->turn)
        note_clash(comparison->check, clash, IN_ONE_CALL);
    else if (!is_ordered)
        note_clash(comparison->check, clash, UNORDERED);
    if (is_one_opening && writes(earlier) && writes(later) && later->syncs < earlier->syncs + 2)
        note_clash(comparison->check, clash, UNSYNCED);
}

static GTree *history_of_opening(const struct rl_file_check *check, struct rl_opening *opening)
{
    GTree *history = g_hash_table_lookup(check->by_opening, opening);
    if (history == NULL)
        g_hash_table_insert(check->by_opening, opening, history = rl_file_history_new());
    return history;
}

/* NULL where no other opening can be compared with this use's. */
static GTree *history_of_path(const struct rl_file_check *check, const struct rl_file_use *use)
{
    const struct rl_model *model = check->model;
    const char *host = model->processes[use->opening->rank].host;
    bool is_everyones = true;
    for (int rank = 0; rank < model->ranks; rank++)
        is_everyones &= rl_rank_set_has(&use->opening->members, rank);
    if (is_everyones || !writes(use) || *use->opening->path == '\0' ||
        host != model->processes[use->rank].host)
        return NULL;
    g_autofree char *key = g_strconcat(host, ":", use->opening->path, NULL);
    GTree *history = g_hash_table_lookup(check->by_path, key);
    if (history == NULL)
        g_hash_table_insert(check->by_path, g_steal_pointer(&key), history = rl_file_history_new());
    return history;
}

void rl_check_file_access(struct rl_file_check *check, const union rl_any_record *record,
                          const struct rl_timestamp *now)
{
    const struct rl_file_access_record *access = &record->file_access;
    struct rl_opening *opening = g_hash_table_lookup(check->model->files->openings, &access->file);
    if (opening == NULL)
        return;
    struct rl_file_use use = {.opening = opening,
                              .turn = access->turn,
                              .syncs = access->syncs,
                              .flags = access->flags,
                              .site = access->head.site,
                              .rank = (int)access->head.process,
                              .is_scattered = access->piece_count > 1,
                              .event = now->point};
    GTree *histories[] = {history_of_opening(check, opening), history_of_path(check, &use)};
    for (uint32_t i = 0; i < access->piece_count; i++) {
        struct rl_file_piece piece;
        memcpy(&piece, record->bytes + access->head.text + i * sizeof piece, sizeof piece);
        use.bytes = (struct rl_range){piece.offset, piece.offset + piece.bytes};
        use.digest = piece.digest;
        for (size_t j = 0; j < G_N_ELEMENTS(histories) && histories[j] != NULL; j++)
            rl_add_file_use(histories[j], &use, compare, &(struct comparison){check, &use, now});
    }
}

static char *name_bytes(uint64_t start, uint64_t end)
{
    if (end - start == 1)
        return g_strdup_printf("byte %" PRIu64, start);
    return g_strdup_printf("bytes %" PRIu64 " to %" PRIu64, start, end - 1);
}

static const char *advice_on_race(const struct rl_file_use *a, const struct rl_file_use *b)
{
    if (!writes(a) || !writes(b))
        return "The read may see the old bytes, the new ones or some of each. Between the two, "
               "have every rank call MPI_File_sync, MPI_Barrier and MPI_File_sync, or close the "
               "file and open it again.";
    if (a->opening != b->opening)
        return "The ranks have opened the file separately, and the last to write wins. Give each "
               "its own offset or its own file, or let one rank write.";
    if (a->is_scattered || b->is_scattered)
        return "The last to write wins. The views must divide the file among the ranks: check each "
               "one's displacement, which counts bytes, and the sizes and starts of its filetype.";
    if (a->bytes.start == b->bytes.start)
        return "The last to write wins. Each rank has a file pointer of its own, and all start at "
               "0. Give each rank its own offset, or let one rank write.";
    return "The last to write wins. An offset counts bytes, unless MPI_File_set_view has set "
           "another etype, so multiply an index by sizeof. If the shares are unequal, start each "
           "at the sum of those before it.";
}

static const char SYNCS_ADVICE[] =
    "If they are not meant to overlap, check the offsets. If they are, a barrier or a message does "
    "not settle which write stays, since on a cluster the first may still be in its rank's cache. "
    "Between the two, have every rank call MPI_File_sync, MPI_Barrier and MPI_File_sync, or close "
    "the file and open it again.";

static char *note_on(const struct rl_file_use *use)
{
    g_autofree char *bytes = name_bytes(use->bytes.start, use->bytes.end);
    return g_strdup_printf("%s %s%s", writes(use) ? "writes" : "reads", bytes,
                           use->is_scattered ? ", among others" : "");
}

static void report(const struct rl_file_check *check, const struct clash *clash)
{
    const struct rl_file_use *a = &clash->first, *b = &clash->second;
    const bool is_error = clash->lack != UNSYNCED;
    g_autofree char *bytes =
        name_bytes(MAX(a->bytes.start, b->bytes.start), MIN(a->bytes.end, b->bytes.end));
    const char *lack = is_error ? "and nothing orders the two"
                                : "without a sync, a barrier and a sync between the two";
    g_autofree char *message =
        writes(b) ? g_strdup_printf("ranks %d and %d both write %s of \"%s\", %s", a->rank, b->rank,
                                    bytes, a->opening->name, lack)
                  : g_strdup_printf("rank %d writes %s of \"%s\" and rank %d reads %s, %s", a->rank,
                                    bytes, a->opening->name, b->rank,
                                    g_str_has_prefix(bytes, "bytes") ? "them" : "it", lack);
    g_autofree char *first_note = note_on(a), *second_note = note_on(b);
    rl_checker_report(check->checker, &(struct rl_latent_fault){
                                          "file-race", is_error ? RL_ERROR : RL_WARNING, message,
                                          is_error ? advice_on_race(a, b) : SYNCS_ADVICE,
                                          .sites = {{a->rank, a->site, first_note},
                                                    {b->rank, b->site, second_note}}});
}

/* Reports each pair of lines once. Returns whether there was any. */
static bool report_all(const struct rl_file_check *check, const GList *clashes,
                       enum rl_severity severity)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (; clashes != NULL; clashes = clashes->next) {
        const struct clash *clash = clashes->data;
        if ((clash->lack == UNSYNCED) != (severity == RL_WARNING))
            continue;
        if (clash->lack == UNORDERED && !rl_checker_knows_order(check->checker))
            rl_checker_tell_of_gap(check->checker, "some races on files, since the ranks may have "
                                                   "met in a way that ranklab cannot follow");
        else if (g_hash_table_add(reported, GSIZE_TO_POINTER(lines_of(check, clash))))
            report(check, clash);
    }
    return g_hash_table_size(reported) > 0;
}

/* Wrong offsets would also give warnings, with the wrong cure. */
void rl_finish_file_check(struct rl_file_check *check)
{
    g_autoptr(GList) clashes = g_list_sort(g_hash_table_get_keys(check->clashes), by_place);
    if (!report_all(check, clashes, RL_ERROR))
        report_all(check, clashes, RL_WARNING);
}
