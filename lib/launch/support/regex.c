#include "support/regex.h"

const GRegex *rl_regex(const char *pattern, GRegexCompileFlags flags)
{
    static GData *compiled;
    g_autofree char *key = g_strdup_printf("%x %s", (unsigned)flags, pattern);
    if (g_datalist_get_data(&compiled, key) == NULL)
        g_datalist_set_data(&compiled, key, g_regex_new(pattern, flags | G_REGEX_RAW, 0, NULL));
    return g_datalist_get_data(&compiled, key);
}

GMatchInfo *rl_first_match(const char *pattern, const char *text, GRegexCompileFlags flags)
{
    g_autoptr(GMatchInfo) match = NULL;
    const bool found = g_regex_match(rl_regex(pattern, flags), text, 0, &match);
    return found ? g_steal_pointer(&match) : NULL;
}

bool rl_matches(const char *pattern, const char *text, GRegexCompileFlags flags)
{
    return g_regex_match(rl_regex(pattern, flags), text, 0, NULL);
}

char *rl_replace(const char *pattern, const char *text, const char *replacement,
                 GRegexCompileFlags flags)
{
    return g_regex_replace(rl_regex(pattern, flags), text, -1, 0, replacement, 0, NULL);
}

char *rl_substitute(const char *text, const char *old, const char *new)
{
    GString *result = g_string_new(text);
    if (old != NULL && new != NULL)
        g_string_replace(result, old, new, 0);
    return g_string_free(result, false);
}

void rl_replace_in_lines(GString *text, const char *pattern, const char *replacement)
{
    g_autofree char *replaced = rl_replace(pattern, text->str, replacement, G_REGEX_MULTILINE);
    g_string_assign(text, replaced);
}
