/* Reads and checks a lab.ini. */
#include "course/course.h"
#include "model/model.h"
#include "support/ini.h"
#include "support/regex.h"
#include "trace/record.h"

enum {
    FORMAT = 1,
    DEFAULT_CPU_SECONDS = 5,
    MAX_CPU_SECONDS = 600
};

static bool is_transport(const char *word)
{
    return rl_transport_named(RL_API_UCP, word) != NULL ||
           rl_transport_named(RL_API_OFI, word) != NULL;
}

static bool is_like_finding(const char *word)
{
    return rl_matches("^[a-z]+(-[a-z]+)*$", word, 0);
}

static const struct rl_ini_key key_styles[] = {{"title", RL_INI_TEXT, NULL},
                                               {"hint1", RL_INI_VERBATIM, NULL},
                                               {"hint2", RL_INI_VERBATIM, NULL},
                                               {"hint3", RL_INI_VERBATIM, NULL},
                                               {"ranks", RL_INI_LIST, rl_ini_is_number},
                                               {"sizes", RL_INI_LIST, rl_ini_is_number},
                                               {"radix", RL_INI_LIST, rl_ini_is_number},
                                               {"transports", RL_INI_LIST, is_transport},
                                               {"needs", RL_INI_LIST, rl_is_optional_library},
                                               {"fatal_warnings", RL_INI_LIST, is_like_finding},
                                               {0}};

/* After the first error every further read gives a harmless value, so only the end need check. */
struct reader {
    const rl_ini *file;
    const char *group;
    GError *error;
};

static bool has(const struct reader *reader, const char *key)
{
    return rl_ini_find(reader->file, reader->group, key) != NULL;
}

static void complain(struct reader *reader, const char *key, const char *problem)
{
    if (reader->error == NULL)
        rl_ini_refuse(reader->file, reader->group, key, problem, &reader->error);
}

static char *text(struct reader *reader, const char *key)
{
    const char *value = rl_ini_value(reader->file, reader->group, key);
    if (value == NULL || *value == '\0')
        complain(reader, key, "is missing");
    return g_strdup(value != NULL ? value : "");
}

/* A value that is chosen among fixed words, in any letter case. */
static char *choice(struct reader *reader, const char *key)
{
    g_autofree char *typed = text(reader, key);
    return g_ascii_strdown(typed, -1);
}

static int parse_number(struct reader *reader, const char *key, const char *word, int low, int high)
{
    gint64 value = low;
    if (!g_ascii_string_to_signed(word, 10, low, high, &value, NULL)) {
        g_autofree char *problem =
            g_strdup_printf("needs whole numbers from %d to %d, not \"%s\"", low, high, word);
        complain(reader, key, problem);
        return low;
    }
    return (int)value;
}

static int number(struct reader *reader, const char *key, int low, int high)
{
    g_autofree char *word = text(reader, key);
    return parse_number(reader, key, word, low, high);
}

static char **words(struct reader *reader, const char *key)
{
    g_autofree char *list = choice(reader, key);
    return rl_ini_items(list);
}

static int *numbers(struct reader *reader, const char *key, int low, int high, size_t *count)
{
    g_auto(GStrv) list = words(reader, key);
    *count = g_strv_length(list);
    if (reader->error == NULL)
        rl_ini_check_numbers(reader->file, reader->group, key, (uint64_t)high, &reader->error);
    if (*count == 0)
        complain(reader, key, "is empty");
    int *values = g_new(int, *count);
    for (size_t i = 0; i < *count; i++)
        values[i] = parse_number(reader, key, list[i], low, high);
    return values;
}

static enum rl_stage_kind kind(struct reader *reader)
{
    static const char *const names[] = {
        [RL_STAGE_TASK] = "task", [RL_STAGE_BUG] = "bug", [RL_STAGE_GIVEN] = "given"};
    g_autofree char *name = has(reader, "kind") ? choice(reader, "kind") : g_strdup("task");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (enum rl_stage_kind)i;
    complain(reader, "kind", "must be task, bug or given");
    return RL_STAGE_TASK;
}

static enum rl_topology topology(struct reader *reader)
{
    static const char *const names[] = {
        [RL_TOPOLOGY_RING] = "ring", [RL_TOPOLOGY_GRID] = "grid", [RL_TOPOLOGY_TREE] = "tree"};
    if (!has(reader, "topology"))
        return RL_TOPOLOGY_UNSTATED;
    g_autofree char *name = choice(reader, "topology");
    for (size_t i = RL_TOPOLOGY_RING; i < G_N_ELEMENTS(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (enum rl_topology)i;
    complain(reader, "topology", "must be ring, grid or tree");
    return RL_TOPOLOGY_UNSTATED;
}

static bool shows_output(struct reader *reader)
{
    g_autofree char *word = has(reader, "show") ? choice(reader, "show") : NULL;
    if (word != NULL && strcmp(word, "output") != 0)
        complain(reader, "show", "must be output, or left out");
    return word != NULL;
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void refuse_unknown_keys(struct reader *reader)
{
    static const char *const known[] = {
        "title",          "file",     "kind",  "points", "ranks",      "sizes",    "cpu_seconds",
        "fatal_warnings", "hint1",    "hint2", "hint3",  "transports", "topology", "needs",
        "radix",          "switches", "races", "show",   "bonus",      "hosts",    NULL};
    RL_EACH (const struct rl_ini_entry, entry, reader->file->entries)
        if (entry->key != NULL && strcmp(entry->section, reader->group) == 0 &&
            !g_strv_contains(known, entry->key))
            complain(reader, entry->key, "is not a setting of a stage");
}

static void read_transports(struct reader *reader, struct rl_stage *stage)
{
    g_auto(GStrv) names = has(reader, "transports") ? words(reader, "transports") : NULL;
    const size_t count = names != NULL ? g_strv_length(names) : 0;
    stage->transport_count = MAX(count, 1);
    stage->transports = g_new0(const struct rl_transport *, stage->transport_count);
    for (size_t i = 0; i < count; i++)
        if ((stage->transports[i] = rl_transport_named(stage->lab->api, names[i])) == NULL)
            complain(reader, "transports",
                     "takes sm and tcp in a lab with `api = ucp`, shm and tcp with `api = ofi`");
}

static char **needs(struct reader *reader)
{
    char **names = has(reader, "needs") ? words(reader, "needs") : NULL;
    for (char **name = names; name != NULL && *name != NULL; name++)
        if (!rl_is_optional_library(*name))
            complain(reader, "needs", "names a library that docs/writing-a-lab.md does not list");
    return names;
}

static bool runs_switches(struct reader *reader)
{
    g_autofree char *name =
        has(reader, "switches") ? choice(reader, "switches") : g_strdup("library");
    if (strcmp(name, "library") != 0 && strcmp(name, "stage") != 0)
        complain(reader, "switches", "must be library or stage");
    return strcmp(name, "stage") == 0;
}

static void read_switches(struct reader *reader, struct rl_stage *stage)
{
    if (!has(reader, "radix") && !has(reader, "switches"))
        return;
    size_t count;
    stage->radices = numbers(reader, "radix", RL_MIN_RADIX, RL_MAX_RADIX, &count);
    stage->runs_switches = runs_switches(reader);
    if (stage->lab->api != RL_API_UCP)
        complain(reader, "radix", "needs a lab with `api = ucp`");
    if (count != stage->rank_count)
        complain(reader, "radix", "needs one number for each in `ranks`");
    for (size_t i = 0; reader->error == NULL && i < MIN(count, stage->rank_count); i++) {
        const struct rl_tree tree = rl_stage_tree(stage, stage->ranks[i]);
        if (tree.radix != stage->radices[i])
            complain(reader, "radix", "must not differ for one count of ranks");
        if (rl_tree_size(tree) > RL_MAX_RANKS)
            complain(reader, "radix", "makes too many ranks and switches");
    }
}

struct rl_tree rl_stage_tree(const struct rl_stage *stage, int ranks)
{
    for (size_t i = 0; stage->radices != NULL && i < stage->rank_count; i++)
        if (stage->ranks[i] == ranks)
            return (struct rl_tree){ranks, stage->radices[i]};
    return (struct rl_tree){ranks, 0};
}

/* For a key that has only one value. */
static bool is_set(struct reader *reader, const char *key, const char *only)
{
    g_autofree char *word = has(reader, key) ? choice(reader, key) : NULL;
    g_autofree char *rule = g_strdup_printf("must be %s, or left out", only);
    if (word != NULL && strcmp(word, only) != 0)
        complain(reader, key, rule);
    return word != NULL;
}

static bool is_bonus(struct reader *reader)
{
    g_autofree char *word = has(reader, "bonus") ? text(reader, "bonus") : g_strdup("no");
    if (rl_ini_boolean(word) < 0)
        complain(reader, "bonus", "must be yes or no");
    return rl_ini_boolean(word) == 1;
}

static enum rl_api api(struct reader *reader)
{
    g_autofree char *name = has(reader, "api") ? choice(reader, "api") : g_strdup("mpi");
    for (enum rl_api each = RL_API_MPI; each <= RL_API_OFI; each++)
        if (strcmp(name, rl_api_name(each)) == 0)
            return each;
    complain(reader, "api", "must be mpi, ucp or ofi");
    return RL_API_MPI;
}

static struct rl_stage *read_stage(struct reader *reader, const struct rl_lab *lab)
{
    struct rl_stage *stage = g_new0(struct rl_stage, 1);
    refuse_unknown_keys(reader);
    stage->lab = lab;
    stage->number = (int)lab->stages->len + 1;
    stage->id = g_strdup_printf("%d.%d", lab->number, stage->number);
    stage->title = text(reader, "title");
    stage->file = text(reader, "file");
    if (!rl_matches("^\\w[\\w.-]*\\.\\w+$", stage->file, 0))
        complain(reader, "file", "must be a plain file name, such as 4-ring.c");
    stage->kind = kind(reader);
    stage->topology = topology(reader);
    stage->shows_output = shows_output(reader);
    stage->points = number(reader, "points", 0, RL_MAX_POINTS);
    stage->bonus = is_bonus(reader);
    stage->ranks = numbers(reader, "ranks", 1, RL_MAX_RANKS, &stage->rank_count);
    stage->size_count = 1;
    stage->sizes = has(reader, "sizes") ? numbers(reader, "sizes", 0, G_MAXINT, &stage->size_count)
                                        : g_new0(int, 1);
    if (stage->size_count > 0)
        qsort(stage->sizes, stage->size_count, sizeof *stage->sizes, ascending);
    read_transports(reader, stage);
    read_switches(reader, stage);
    stage->needs = needs(reader);
    stage->checks_races = is_set(reader, "races", "check");
    stage->needs_one_host = is_set(reader, "hosts", "one");
    stage->cpu_seconds = has(reader, "cpu_seconds")
                             ? number(reader, "cpu_seconds", 1, MAX_CPU_SECONDS)
                             : DEFAULT_CPU_SECONDS;
    stage->fatal_warnings = has(reader, "fatal_warnings") ? words(reader, "fatal_warnings") : NULL;
    for (int i = 0; lab->hints_open && i < RL_HINTS; i++) {
        g_autofree char *key = g_strdup_printf("hint%d", i + 1);
        stage->hints[i] = text(reader, key);
    }
    return stage;
}

static void read_lab(struct reader *reader, struct rl_lab *lab)
{
    reader->group = "lab";
    if (number(reader, "format", 1, G_MAXINT) > FORMAT)
        complain(reader, "format", "is newer than this ranklab understands");
    lab->title = text(reader, "title");
    lab->api = api(reader);
    lab->hints_open = !is_set(reader, "hints", "withheld");
    size_t group_count = 0;
    RL_EACH (const struct rl_ini_entry, entry, reader->file->entries)
        group_count += entry->key == NULL;
    for (size_t i = 1; reader->error == NULL && (i < group_count || i == 1); i++) {
        g_autofree char *group = g_strdup_printf("stage %zu", i);
        reader->group = group;
        if (has(reader, NULL))
            g_ptr_array_add(lab->stages, read_stage(reader, lab));
        else
            (void)rl_fail(&reader->error, RL_EXIT_BAD_INPUT, "%s: [%s] is missing",
                          reader->file->path, group);
    }
}

struct rl_lab *rl_manifest_read(int number, const char *folder, GError **error)
{
    g_autofree char *path = rl_workspace_path("labs", folder, "lab.ini", NULL);
    g_autoptr(rl_ini) file = rl_ini_read(path, key_styles, error);
    if (file == NULL)
        return NULL;
    /* Kept for the life of the program, like every lab. */
    struct rl_lab *lab = g_new(struct rl_lab, 1);
    *lab =
        (struct rl_lab){.number = number, .folder = g_strdup(folder), .stages = g_ptr_array_new()};
    struct reader reader = {.file = file};
    read_lab(&reader, lab);
    if (reader.error == NULL)
        return lab;
    g_propagate_error(error, reader.error);
    return NULL;
}

char *rl_manifest_without_hints(const char *path, GError **error)
{
    g_autoptr(rl_ini) file = rl_ini_read(path, key_styles, error);
    if (file == NULL)
        return NULL;
    GString *text = g_string_new("");
    RL_EACH (const struct rl_ini_entry, entry, file->entries) {
        if (entry->key == NULL || !g_str_has_prefix(entry->key, "hint"))
            g_string_append(text, entry->plain_line);
        if (entry->key == NULL && strcmp(entry->section, "lab") == 0)
            g_string_append(text, "hints = withheld\n");
    }
    return g_strchug(g_string_free(text, false));
}
