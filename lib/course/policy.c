#include "course/policy.h"

#include "launch/source.h"

enum {
    FORMAT = 1
};

#define BONUS_MARK " (bonus)"

/* Finding lines ---------------------------------------------------------------------------- */

/* A section, or a key with the value that counts. With no section, whatever does not parse. */
struct target {
    const char *section;
    const char *key;
    const char *value;
};

static bool is_within(struct target target, const char *text, size_t length)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, length, G_KEY_FILE_NONE, NULL))
        return true;
    if (target.section == NULL || target.key == NULL)
        return target.section != NULL && g_key_file_has_group(file, target.section);
    g_autofree char *value = g_key_file_get_value(file, target.section, target.key, NULL);
    return value != NULL && g_strcmp0(value, target.value) == 0;
}

/* GKeyFile keeps no line numbers, so this seeks the shortest beginning that holds the target. */
static guint line_of(struct target target, const char *text)
{
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(size_t));
    for (size_t length = 1; text[length - 1] != '\0'; length++)
        if (text[length - 1] == '\n' || text[length] == '\0')
            g_array_append_val(ends, length);
    guint low = 1, high = MAX(ends->len, 1);
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (is_within(target, text, g_array_index(ends, size_t, middle - 1)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool rl_policy_refuse(const char *section, const char *key, const char *problem, GError **error)
{
    g_autofree char *path = rl_workspace_path(RL_POLICY_FILE, NULL);
    g_autofree char *text = rl_read_text(path, error);
    if (text == NULL)
        return false;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL);
    g_autofree char *value = key != NULL ? g_key_file_get_value(file, section, key, NULL) : NULL;
    const guint line = line_of((struct target){section, key, value}, text);
    if (key != NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT, "%s:%u: in [%s], `%s` %s", path, line, section,
                       key, problem);
    if (section != NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT, "%s:%u: [%s] %s", path, line, section, problem);
    return rl_fail(error, RL_EXIT_BAD_INPUT, "%s:%u: %s", path, line, problem);
}

/* Values: each parser gives a number that is not negative, or BAD --------------------------- */

enum {
    BAD = -1
};

static int whole_number(const char *text, int most)
{
    guint64 value;
    return g_ascii_string_to_unsigned(text, 10, 0, (guint64)most, &value, NULL) ? (int)value : BAD;
}

static int either(const char *text, const char *no, const char *yes)
{
    return g_ascii_strcasecmp(text, yes) == 0 ? 1 : g_ascii_strcasecmp(text, no) == 0 ? 0 : BAD;
}

static int parse_format(const char *text)
{
    return whole_number(text, FORMAT) == FORMAT ? FORMAT : BAD;
}

static int parse_points(const char *text)
{
    return whole_number(text, RL_MAX_POINTS);
}

static int parse_open(const char *text)
{
    return either(text, "closed", "open");
}

static int parse_yes(const char *text)
{
    return either(text, "no", "yes");
}

/* The sign is required, or 1 might mean the whole or a hundredth. */
static int parse_percent(const char *text)
{
    if (!g_str_has_suffix(text, "%"))
        return strcmp(text, "0") == 0 ? 0 : BAD;
    g_autofree char *digits = g_strndup(text, strlen(text) - 1);
    return whole_number(g_strchomp(digits), 100);
}

enum scope {
    COURSE = 1,
    LAB = 2,
    STAGE = 4,
    GRADING = 8
};

static const struct setting {
    const char *key;
    int scopes;
    int (*parse)(const char *text); /* NULL if somebody else reads it */
    const char *wanted;
} settings[] = {
    {"format", COURSE, parse_format, "1, the only format that this ranklab understands"},
    {"labs", COURSE, NULL, NULL},
    {"source", COURSE, NULL, NULL},
    {"hints", COURSE | LAB, parse_open, "open or closed"},
    {"solutions", COURSE | LAB, parse_open, "open or closed"},
    {"wrong_traffic", COURSE | LAB | STAGE, parse_percent, "a whole percentage, such as 50%"},
    {"points", STAGE, parse_points, "a whole number from 0 to 1000"},
    {"bonus", STAGE, parse_yes, "yes or no"},
    {"seeds", GRADING, NULL, NULL},
};

static const struct setting *setting_named(const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (strcmp(settings[i].key, key) == 0)
            return &settings[i];
    return NULL;
}

static char *text_of(GKeyFile *file, const char *section, const char *key)
{
    char *value = file != NULL ? g_key_file_get_value(file, section, key, NULL) : NULL;
    return value != NULL ? g_strstrip(value) : NULL;
}

static int value_of(GKeyFile *file, const char *section, const char *key, int otherwise)
{
    g_autofree char *text = text_of(file, section, key);
    return text != NULL ? setting_named(key)->parse(text) : otherwise;
}

/* Checking --------------------------------------------------------------------------------- */

struct section {
    enum scope scope; /* 0 if the name means nothing */
    int lab;
    int stage;
};

static struct section section_named(const char *name)
{
    if (strcmp(name, "course") == 0 || strcmp(name, "grading") == 0)
        return (struct section){.scope = *name == 'c' ? COURSE : GRADING};
    g_auto(GStrv) parts = g_strsplit_set(name, " .", -1);
    if (g_regex_match_simple("^lab (0|[1-9]\\d?)$", name, G_REGEX_RAW, 0))
        return (struct section){LAB, whole_number(parts[1], RL_MAX_LAB), 0};
    if (g_regex_match_simple("^stage (0|[1-9]\\d?)\\.[1-9]\\d{0,2}$", name, G_REGEX_RAW, 0))
        return (struct section){STAGE, whole_number(parts[1], RL_MAX_LAB),
                                whole_number(parts[2], G_MAXINT)};
    return (struct section){0};
}

static bool refuse_key(const char *name, enum scope scope, const char *key, GError **error)
{
    g_autoptr(GString) problem = g_string_new("is not a setting there; these are:");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (settings[i].scopes & scope)
            g_string_append_printf(problem, " %s", settings[i].key);
    return rl_policy_refuse(name, key, problem->str, error);
}

static bool check_key(GKeyFile *file, const char *name, const char *key, GError **error)
{
    const struct setting *setting = setting_named(key);
    const enum scope scope = section_named(name).scope;
    if (setting == NULL || !(setting->scopes & scope))
        return refuse_key(name, scope, key, error);
    g_autofree char *text = text_of(file, name, key);
    if (setting->parse == NULL || setting->parse(text) != BAD)
        return true;
    g_autofree char *problem =
        g_strdup_printf("must be %s, not \"%s\"%s", setting->wanted, text,
                        strpbrk(text, "#;") != NULL ? "; a comment needs a line of its own" : "");
    return rl_policy_refuse(name, key, problem, error);
}

/* A student's copy was checked when it was made, and a lab that they delete must stop no other. */
static bool has_lab(int number)
{
    return rl_lab_folder(number) != NULL || rl_is_handout();
}

/* A lab that is broken says so itself, to whoever uses it. */
static bool has_stage(struct section section)
{
    const struct rl_lab *lab = rl_lab_as_written(section.lab, NULL);
    return lab == NULL || section.stage <= (int)lab->stages->len || rl_is_handout();
}

static bool check_section(GKeyFile *file, const char *name, GError **error)
{
    const struct section section = section_named(name);
    if (section.scope == 0)
        return rl_policy_refuse(
            name, NULL, "is not a section; write [course], [lab 1], [stage 1.4] or [grading]",
            error);
    if ((section.scope & (LAB | STAGE)) && !has_lab(section.lab))
        return rl_policy_refuse(name, NULL, "names a lab that is not in labs/", error);
    if (section.scope == STAGE && !has_stage(section))
        return rl_policy_refuse(name, NULL, "names a stage that its lab does not have", error);
    g_auto(GStrv) keys = g_key_file_get_keys(file, name, NULL, NULL);
    for (char **key = keys; *key != NULL; key++)
        if (!check_key(file, name, *key, error))
            return false;
    return true;
}

/* "3" or "1-4". A range may pass over numbers that no lab has, but its ends must be labs. */
static bool put_out(struct rl_policy *policy, const char *range, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    const int first = whole_number(ends[0], RL_MAX_LAB);
    const int last = ends[1] != NULL ? whole_number(ends[1], RL_MAX_LAB) : first;
    g_autofree char *problem = NULL;
    if (first == BAD || last < first)
        problem = g_strdup_printf("must be all, none or a list such as 1-3, 5, not \"%s\"", range);
    else if (!has_lab(first) || !has_lab(last))
        problem =
            g_strdup_printf("names lab %d, which is not in labs/", has_lab(first) ? last : first);
    if (problem != NULL)
        return rl_policy_refuse("course", "labs", problem, error);
    for (int number = first; number <= last; number++)
        policy->out[number] = rl_lab_folder(number) != NULL;
    return true;
}

static bool read_labs(struct rl_policy *policy, GError **error)
{
    g_autofree char *list = text_of(policy->file, "course", "labs");
    const bool all = list == NULL || g_ascii_strcasecmp(list, "all") == 0;
    for (int number = 0; all && number <= RL_MAX_LAB; number++)
        policy->out[number] = rl_lab_folder(number) != NULL;
    if (all || g_ascii_strcasecmp(list, "none") == 0)
        return true;
    g_autoptr(GRegex) dash = g_regex_new("\\s*(-|\xe2\x80\x93)\\s*", G_REGEX_RAW, 0, NULL);
    g_autofree char *tight = g_regex_replace_literal(dash, list, -1, 0, "-", 0, NULL);
    g_auto(GStrv) ranges = g_strsplit_set(tight, ",; \t", -1);
    for (char **range = ranges; *range != NULL; range++)
        if (**range != '\0' && !put_out(policy, *range, error))
            return false;
    return true;
}

static bool read_file(struct rl_policy *policy, const char *path, GError **error)
{
    g_autofree char *text = rl_read_text(path, error);
    if (text == NULL)
        return false;
    policy->file = g_key_file_new();
    if (!g_key_file_load_from_data(policy->file, text, strlen(text), G_KEY_FILE_NONE, NULL))
        return rl_policy_refuse(NULL, NULL,
                                "this is not a [section], a `key = value` under one, or a comment "
                                "that begins with #",
                                error);
    /* First, because a newer format may explain every other complaint. */
    const bool has_format = g_key_file_has_key(policy->file, "course", "format", NULL);
    if (has_format && !check_key(policy->file, "course", "format", error))
        return false;
    g_auto(GStrv) sections = g_key_file_get_groups(policy->file, NULL);
    for (char **name = sections; *name != NULL; name++)
        if (!check_section(policy->file, *name, error))
            return false;
    return has_format || rl_fail(error, RL_EXIT_BAD_INPUT,
                                 "%s:1: it must begin with [course] and `format = 1`", path);
}

const struct rl_policy *rl_policy_get(GError **error)
{
    static const struct rl_policy *kept;
    if (kept != NULL)
        return kept;
    struct rl_policy policy = {0};
    g_autofree char *path = rl_workspace_path(RL_POLICY_FILE, NULL);
    const bool exists =
        g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if ((exists && !read_file(&policy, path, error)) || !read_labs(&policy, error)) {
        g_clear_pointer(&policy.file, g_key_file_unref);
        return NULL;
    }
    policy.seeds = text_of(policy.file, "grading", "seeds");
    kept = g_memdup2(&policy, sizeof policy);
    return kept;
}

/* Using ------------------------------------------------------------------------------------ */

static int lab_value(GKeyFile *file, const struct rl_lab *lab, const char *key, int otherwise)
{
    g_autofree char *section = g_strdup_printf("lab %d", lab->number);
    return value_of(file, section, key, value_of(file, "course", key, otherwise));
}

static void apply_to_stage(GKeyFile *file, struct rl_stage *stage)
{
    g_autofree char *section = g_strconcat("stage ", stage->id, NULL);
    stage->points = value_of(file, section, "points", stage->points);
    stage->bonus = value_of(file, section, "bonus", stage->bonus);
    stage->traffic_percent =
        value_of(file, section, "wrong_traffic", lab_value(file, stage->lab, "wrong_traffic", 0));
    /* The title is how every list shows a bonus. */
    g_autofree char *title = stage->title;
    if (g_str_has_suffix(title, BONUS_MARK))
        title[strlen(title) - strlen(BONUS_MARK)] = '\0';
    stage->title = g_strconcat(title, stage->bonus ? BONUS_MARK : "", NULL);
}

void rl_policy_apply(const struct rl_policy *policy, struct rl_lab *lab)
{
    lab->is_out = policy->out[lab->number];
    lab->hints_open = lab->hints_open && lab_value(policy->file, lab, "hints", true);
    if (policy->file != NULL)
        lab->solutions = lab_value(policy->file, lab, "solutions", false) ? RL_SOLUTIONS_OPEN
                                                                          : RL_SOLUTIONS_CLOSED;
    for (guint i = 0; i < lab->stages->len; i++)
        apply_to_stage(policy->file, lab->stages->pdata[i]);
}

char *rl_policy_for_students(const struct rl_policy *policy)
{
    GString *text = g_string_new("# The course's rules. The grader uses its own copy.\n");
    if (policy->file == NULL)
        return g_string_free(g_string_append(text, "\n[course]\nformat = 1\n"), false);
    g_auto(GStrv) sections = g_key_file_get_groups(policy->file, NULL);
    for (char **name = sections; *name != NULL; name++) {
        const struct section section = section_named(*name);
        if (section.scope == GRADING || (section.scope != COURSE && !policy->out[section.lab]))
            continue;
        g_string_append_printf(text, "\n[%s]\n", *name);
        for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
            g_autofree char *value = text_of(policy->file, *name, settings[i].key);
            if (value != NULL)
                g_string_append_printf(text, "%s = %s\n", settings[i].key, value);
        }
    }
    return g_string_free(text, false);
}
