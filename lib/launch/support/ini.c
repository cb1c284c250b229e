/* GKeyFile will not do: it keeps no lines, knows no ";", and lets a repeated key win in silence. */
#include "support/ini.h"

#include "model/model.h"
#include "support/regex.h"
#include "support/source.h"

#define HEADING "^\\[([^][]*)\\]\\s*(?:[#;].*)?$"
#define ENTRY "^(?|([\\w-]+)\\s*:|([^=[][^=]*)=)\\s*(.*)$"

/* Straight or curled, with no other of its kind inside. */
#define QUOTED "^((?|\"([^\"]*)\"|'([^']*)'|“((?:(?!”).)*)”))"

/* NULL if there is no match, and otherwise the whole of it and then each group. */
static char **groups_of(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = rl_first_match(pattern, text, G_REGEX_DOTALL);
    return match != NULL ? g_match_info_fetch_all(match) : NULL;
}

/* Values ----------------------------------------------------------------------------------- */

static char **split(const char *text, const char *separators)
{
    GPtrArray *words = g_ptr_array_new();
    while (*(text += strspn(text, separators)) != '\0') {
        g_ptr_array_add(words, g_strndup(text, strcspn(text, separators)));
        text += strcspn(text, separators);
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, false);
}

char **rl_ini_items(const char *list)
{
    return split(list, ",; \t");
}

bool rl_ini_is_number(const char *word)
{
    return rl_matches("^([-+0-9]|–)+$", word, 0);
}

int rl_ini_boolean(const char *word)
{
    static const char *const names[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
        if (g_ascii_strcasecmp(word, names[i]) == 0)
            return i % 2;
    return -1;
}

static size_t list_length(const char *text, bool (*is_item)(const char *word))
{
    size_t length = strcspn(text, "#;");
    while (text[length] == ';') {
        g_autofree char *more = g_strndup(text + length + 1, strcspn(text + length + 1, "#;"));
        g_auto(GStrv) words = rl_ini_items(more);
        /* In "4; 5, six" the slip is in the list, and must not pass for a remark. */
        const bool is_attached = length > 0 && !g_ascii_isspace(text[length - 1]);
        if (!is_attached || words[0] == NULL || !is_item(words[0]))
            for (char **word = words; *word != NULL; word++)
                if (!is_item(*word))
                    return length;
        length += 1 + strlen(more);
    }
    return length;
}

static size_t unquoted_length(const char *text, struct rl_ini_key key)
{
    if (key.style == RL_INI_WORD)
        return strcspn(text, "#;");
    if (key.style == RL_INI_LIST)
        return list_length(text, key.is_item);
    g_auto(GStrv) before =
        key.style == RL_INI_TEXT ? groups_of("^(.*?)(^|\\s)[#;]+\\s+[^\\s0-9]", text) : NULL;
    return strlen(before != NULL ? before[1] : text);
}

/* The last of `keys`, which has no name, stands for all others. */
static const struct rl_ini_key *key_named(const struct rl_ini_key *keys, const char *name)
{
    while (keys->name != NULL && strcmp(keys->name, name) != 0)
        keys++;
    return keys;
}

static void read_value(struct rl_ini_entry *entry, const char *text, const struct rl_ini_key *key)
{
    g_auto(GStrv) quoted = groups_of(
        key->style == RL_INI_VERBATIM ? QUOTED "(\\s+#\\s.*)?$" : QUOTED "\\s*([#;].*)?$", text);
    entry->value = g_strstrip(quoted != NULL ? g_strdup(quoted[2])
                                             : g_strndup(text, unquoted_length(text, *key)));
    const bool needs_quotes = quoted != NULL && strpbrk(entry->value, "#;\"'") != NULL;
    entry->plain_line =
        g_strdup_printf("%s = %s\n", entry->key, needs_quotes ? quoted[1] : entry->value);
}

/* Lines ------------------------------------------------------------------------------------ */

static char *plain_name(const char *typed)
{
    g_autofree char *lower = g_ascii_strdown(typed, -1);
    g_auto(GStrv) words = split(lower, " \t");
    return g_strjoinv(" ", words);
}

static void clear_entry(void *element)
{
    const struct rl_ini_entry *entry = element;
    g_free(entry->section);
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->plain_line);
}

static bool refuse_entry(const rl_ini *ini, struct rl_ini_entry entry, const char *problem,
                         GError **error)
{
    if (entry.key != NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT, "%s:%u: in [%s], `%s` %s", ini->path, entry.line,
                       entry.section, entry.key, problem);
    return rl_fail(error, RL_EXIT_BAD_INPUT, "%s:%u: [%s] %s", ini->path, entry.line, entry.section,
                   problem);
}

static bool add_entry(rl_ini *ini, struct rl_ini_entry entry, GError **error)
{
    const struct rl_ini_entry *first = rl_ini_find(ini, entry.section, entry.key);
    g_autofree char *problem =
        first != NULL ? g_strdup_printf("is on line %u already; keep one", first->line) : NULL;
    g_array_append_val(ini->entries, entry);
    return problem == NULL || refuse_entry(ini, entry, problem, error);
}

static bool read_line(rl_ini *ini, const char *text, unsigned line, const struct rl_ini_key *keys,
                      GError **error)
{
    if (*text == '\0' || *text == '#' || *text == ';')
        return true;
    struct rl_ini_entry entry = {.line = line};
    g_auto(GStrv) parts = groups_of(*text == '[' ? HEADING : ENTRY, text);
    if (parts == NULL || (*text != '[' && ini->entries->len == 0))
        return rl_fail(
            error, RL_EXIT_BAD_INPUT,
            "%s:%u: this is not a [section], a `key = value` under one, or a comment: %s",
            ini->path, line, text);
    if (*text == '[') {
        entry.section = plain_name(parts[1]);
        entry.plain_line = g_strdup_printf("\n[%s]\n", entry.section);
    } else {
        entry.section = g_strdup(
            g_array_index(ini->entries, struct rl_ini_entry, ini->entries->len - 1).section);
        entry.key = plain_name(parts[1]);
        read_value(&entry, parts[2], key_named(keys, entry.key));
    }
    if (!add_entry(ini, entry, error))
        return false;
    const bool is_unclear = entry.key != NULL && key_named(keys, entry.key)->style == RL_INI_LIST &&
                            rl_matches("\\s;", entry.value, 0);
    return !is_unclear ||
           refuse_entry(
               ini, entry,
               "has a \";\" that may begin a comment or join the list; write \"#\" or \",\"",
               error);
}

rl_ini *rl_ini_parse(const char *path, const char *text, const struct rl_ini_key *keys,
                     GError **error)
{
    g_autoptr(rl_ini) ini = g_new(rl_ini, 1);
    *ini = (rl_ini){g_strdup(path), g_array_new(false, false, sizeof(struct rl_ini_entry))};
    g_array_set_clear_func(ini->entries, clear_entry);
    /* What is pasted from a page or a word processor has spaces that do not break. */
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u00A0", " ", 0);
    g_auto(GStrv) lines = g_strsplit(plain->str, "\n", -1);
    for (unsigned i = 0; lines[i] != NULL; i++)
        if (!read_line(ini, g_strstrip(lines[i]), i + 1, keys, error))
            return NULL;
    return g_steal_pointer(&ini);
}

rl_ini *rl_ini_read(const char *path, const struct rl_ini_key *keys, GError **error)
{
    g_autofree char *text = rl_read_text(path, error);
    return text != NULL ? rl_ini_parse(path, text, keys, error) : NULL;
}

void rl_ini_free(rl_ini *ini)
{
    g_free(ini->path);
    g_array_unref(ini->entries);
    g_free(ini);
}

/* Using ------------------------------------------------------------------------------------ */

const struct rl_ini_entry *rl_ini_find(const rl_ini *ini, const char *section, const char *key)
{
    if (ini == NULL)
        return NULL;
    RL_EACH (const struct rl_ini_entry, entry, ini->entries)
        if (g_strcmp0(entry->key, key) == 0 && strcmp(entry->section, section) == 0)
            return entry;
    return NULL;
}

const char *rl_ini_value(const rl_ini *ini, const char *section, const char *key)
{
    const struct rl_ini_entry *entry = rl_ini_find(ini, section, key);
    return entry != NULL ? entry->value : NULL;
}

bool rl_ini_refuse(const rl_ini *ini, const char *section, const char *key, const char *problem,
                   GError **error)
{
    const struct rl_ini_entry *place = rl_ini_find(ini, section, key);
    if (place == NULL)
        place = rl_ini_find(ini, section, NULL);
    const struct rl_ini_entry entry = {
        .section = (char *)section, .key = (char *)key, .line = place != NULL ? place->line : 1};
    return refuse_entry(ini, entry, problem, error);
}

bool rl_ini_check_numbers(const rl_ini *ini, const char *section, const char *key, uint64_t most,
                          GError **error)
{
    const char *list = rl_ini_value(ini, section, key);
    const GRegex *grouped =
        rl_regex("(?<![0-9])(?<![0-9],)[1-9][0-9]{0,2}((,[0-9]{3})+|( 0[0-9]{2})+)(?!,?[0-9])", 0);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(grouped, list != NULL ? list : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *typed = g_match_info_fetch(match, 0);
        g_auto(GStrv) groups = rl_ini_items(typed);
        g_autofree char *one = g_strjoinv("", groups), *several = g_strjoinv(", ", groups);
        if (strstr(several, " 0") == NULL &&
            !g_ascii_string_to_unsigned(one, 10, 0, most, NULL, NULL))
            continue;
        g_autofree char *problem = g_strdup_printf(
            "has \"%s\", which may be one number or several; write %s or %s", typed, one, several);
        return rl_ini_refuse(ini, section, key, problem, error);
    }
    return true;
}
