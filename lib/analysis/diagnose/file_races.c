/*
 * Two ranks reach the same bytes of a file, and one writes. The standard defines the outcome only
 * in atomic mode, or with a sync, a barrier and a sync between the two, for which a close and a new
 * opening also serve. It is an error if nothing at all can have ordered them. If something may
 * have, two writes get a warning. A read gets none, since MPICH's own tests read behind a bare
 * barrier.
 */
#include "diagnose/diagnose.h"
#include "model/files.h"

#include <inttypes.h>

/* A range, among those that one sweep compares it with. */
struct item {
    uint64_t place; /* a file */
    uint64_t time;  /* a phase, or a stretch between syncs */
    uint64_t start;
    const struct rl_file_range *range;
    const struct rl_file_access *access;
};

struct search {
    const struct rl_model *model;
    GPtrArray *findings;
    GHashTable *reported; /* pairs of lines */
};

static bool writes(const struct item *item)
{
    return item->access->flags & RL_FILE_WRITES;
}

/* Within a phase, order takes a contact after the one access and a contact before the other. */
static bool may_precede(const struct rl_file_access *a, const struct rl_file_access *b)
{
    if (a->opening == b->opening && a->turn != 0 && a->turn == b->turn)
        return false;
    if (a->phase != b->phase)
        return a->phase < b->phase;
    return a->contact_follows && b->contacts > 0;
}

static bool share_a_rank(const struct rl_rank_set *a, const struct rl_rank_set *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(a->words); i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

static bool may_clash(const struct item *a, const struct item *b)
{
    const struct rl_file_access *first = a->access, *second = b->access;
    if (first->rank == second->rank || !(writes(a) || writes(b)))
        return false;
    /* As when every rank writes the header: whichever comes last, the file is the same. */
    if (writes(a) && writes(b) && a->start == b->start && a->range->end == b->range->end &&
        a->range->digest == b->range->digest)
        return false;
    if (first->opening != second->opening) /* a common member could order one after the other */
        return !share_a_rank(&first->opening->members, &second->opening->members);
    return !((first->flags | second->flags) & RL_FILE_ATOMIC);
}

static bool is_unordered(const struct item *a, const struct item *b)
{
    return !may_precede(a->access, b->access) && !may_precede(b->access, a->access);
}

static char *name_bytes(uint64_t start, uint64_t end)
{
    if (end - start == 1)
        return g_strdup_printf("byte %" PRIu64, start);
    return g_strdup_printf("bytes %" PRIu64 " to %" PRIu64, start, end - 1);
}

static const char *advice_on_race(const struct item *a, const struct item *b)
{
    if (!writes(a) || !writes(b))
        return "The read may see the old bytes, the new ones or some of each. Between the two, "
               "have every rank call MPI_File_sync, MPI_Barrier and MPI_File_sync, or close the "
               "file and open it again.";
    if (a->access->opening != b->access->opening)
        return "The ranks have opened the file separately, and the last to write wins. Give each "
               "its own offset or its own file, or let one rank write.";
    if (a->access->is_scattered || b->access->is_scattered)
        return "The last to write wins. The views must divide the file among the ranks: check each "
               "one's displacement, which counts bytes, and the sizes and starts of its filetype.";
    if (a->start == b->start)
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

static const struct rl_site *site_of(const struct search *search, const struct item *item)
{
    return rl_model_site(search->model, item->access->rank, item->access->site);
}

static void cite(const struct search *search, struct rl_finding *finding, const struct item *item)
{
    g_autofree char *bytes = name_bytes(item->start, item->range->end);
    g_autofree char *note = g_strdup_printf("%s %s%s", writes(item) ? "writes" : "reads", bytes,
                                            item->access->is_scattered ? ", among others" : "");
    rl_finding_cite(finding, item->access->rank, site_of(search, item), note);
}

/* The model interns a site's strings, so their addresses tell lines apart. */
static gsize number_of_line(const struct rl_site *site)
{
    return (GPOINTER_TO_SIZE(site->file) * 31 + GPOINTER_TO_SIZE(site->name)) * 8191 + site->line;
}

static bool is_news(const struct search *search, const struct item *a, const struct item *b)
{
    const gsize first = number_of_line(site_of(search, a));
    const gsize second = number_of_line(site_of(search, b));
    return g_hash_table_add(search->reported,
                            GSIZE_TO_POINTER(MIN(first, second) * 0x9e3779b1 + MAX(first, second)));
}

/* A write goes ahead of a read, and otherwise the earlier phase or the lower rank. */
static bool goes_first(const struct item *a, const struct item *b)
{
    if (writes(a) != writes(b))
        return writes(a);
    if (a->access->phase != b->access->phase)
        return a->access->phase < b->access->phase;
    return a->access->rank < b->access->rank;
}

static void report(const struct search *search, const struct item *a, const struct item *b,
                   enum rl_severity severity)
{
    g_autofree char *bytes = name_bytes(MAX(a->start, b->start), MIN(a->range->end, b->range->end));
    const char *name = a->access->opening->name;
    const char *lack = severity == RL_ERROR
                           ? "and nothing orders the two"
                           : "without a sync, a barrier and a sync between the two";
    struct rl_finding *finding =
        writes(b)
            ? rl_finding_new("file-race", "ranks %d and %d both write %s of \"%s\", %s",
                             a->access->rank, b->access->rank, bytes, name, lack)
            : rl_finding_new("file-race", "rank %d writes %s of \"%s\" and rank %d reads %s, %s",
                             a->access->rank, bytes, name, b->access->rank,
                             g_str_has_prefix(bytes, "bytes") ? "them" : "it", lack);
    finding->severity = severity;
    finding->advice = g_strdup(severity == RL_ERROR ? advice_on_race(a, b) : SYNCS_ADVICE);
    cite(search, finding, a);
    cite(search, finding, b);
    g_ptr_array_add(search->findings, finding);
}

static void compare(const struct search *search, const struct item *a, const struct item *b,
                    enum rl_severity severity)
{
    const bool is_fault = severity == RL_ERROR ? is_unordered(a, b) : writes(a) && writes(b);
    if (!is_fault || !may_clash(a, b) || !is_news(search, a, b))
        return;
    if (goes_first(a, b))
        report(search, a, b, severity);
    else
        report(search, b, a, severity);
}

static int by_place(const void *first, const void *second)
{
    const struct item *a = first, *b = second;
    const uint64_t keys[][2] = {{a->place, b->place},
                                {a->time, b->time},
                                {a->start, b->start},
                                {(uint64_t)a->access->rank, (uint64_t)b->access->rank}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool reaches(const struct item *earlier, const struct item *item)
{
    return earlier->place == item->place && earlier->time == item->time &&
           earlier->range->end > item->start;
}

static bool is_same_kind(const struct item *a, const struct item *b)
{
    return a->access->rank == b->access->rank && writes(a) == writes(b);
}

/* Of a rank's reads, and of its writes, only the one that reaches furthest is kept in view. */
static void sweep(const struct search *search, GArray *items, enum rl_severity severity)
{
    const struct item *open[2 * RL_MAX_RANKS];
    size_t count = 0;
    g_array_sort(items, by_place);
    RL_EACH (const struct item, item, items) {
        size_t kept = 0;
        bool is_covered = false;
        for (size_t i = 0; i < count; i++) {
            if (!reaches(open[i], item))
                continue;
            compare(search, open[i], item, severity);
            if (is_same_kind(open[i], item) && open[i]->range->end <= item->range->end)
                continue;
            is_covered |= is_same_kind(open[i], item);
            open[kept++] = open[i];
        }
        if (!is_covered)
            open[kept++] = item;
        count = kept;
    }
}

static GArray *list_items(const struct rl_files *files)
{
    GArray *items = g_array_sized_new(false, false, sizeof(struct item), files->ranges->len);
    RL_EACH (const struct rl_file_range, range, files->ranges) {
        const struct rl_file_access *access =
            &g_array_index(files->accesses, struct rl_file_access, range->access);
        const struct item item = {access->opening->file, access->phase, range->start, range,
                                  access};
        g_array_append_val(items, item);
    }
    return items;
}

/* For ranks that open one file separately: leaves the writes, each placed by its host and path. */
static void regroup_by_path(const struct rl_model *model, GArray *items)
{
    guint kept = 0;
    RL_EACH (struct item, item, items) {
        const struct rl_opening *opening = item->access->opening;
        const char *host = model->processes[opening->rank].host;
        if (!writes(item) || *opening->path == '\0' ||
            host != model->processes[item->access->rank].host)
            continue;
        item->place = (uint64_t)g_str_hash(host) << 48 ^ GPOINTER_TO_SIZE(opening->path);
        item->time = item->access->phase;
        g_array_index(items, struct item, kept++) = *item;
    }
    g_array_set_size(items, kept);
}

GPtrArray *rl_file_races(const struct rl_model *model)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    const struct search search = {model, rl_findings_new(), reported};
    g_autoptr(GArray) items = list_items(model->files);
    sweep(&search, items, RL_ERROR);
    g_autoptr(GArray) by_path = g_array_copy(items);
    regroup_by_path(model, by_path);
    sweep(&search, by_path, RL_ERROR);
    if (search.findings->len > 0)
        return search.findings; /* wrong offsets would also give warnings with the wrong cure */
    /* Fewer than two syncs lie between two accesses just if one of these puts them together. */
    for (uint64_t shift = 0; shift < 2; shift++) {
        RL_EACH (struct item, item, items)
            item->time = (item->access->syncs + shift) / 2;
        sweep(&search, items, RL_WARNING);
    }
    return search.findings;
}
