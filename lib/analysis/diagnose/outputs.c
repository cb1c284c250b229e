#include "diagnose/outputs.h"

#include <string.h>

struct reader {
    const GString *text;
    size_t at;
};

/* NULL at the end. */
static char *next_line(struct reader *reader)
{
    if (reader->at >= reader->text->len)
        return NULL;
    const char *start = reader->text->str + reader->at;
    const size_t left = reader->text->len - reader->at;
    const char *end = memchr(start, '\n', left);
    const size_t length = end != NULL ? (size_t)(end - start) : left;
    reader->at += length + 1;
    return g_utf8_make_valid(start, (gssize)length);
}

static char **words_of(const char *line)
{
    return g_regex_split_simple("\\s+", line, 0, 0);
}

/* A time shares its line with a result as often as not, so this goes word by word. */
static bool lines_differ(const char *first, const char *again, const char *other)
{
    if (g_strcmp0(first, other) == 0)
        return false;
    if (g_strcmp0(first, again) == 0 || (first != NULL && again != NULL && other == NULL))
        return true;
    if (first == NULL || again == NULL)
        return false;
    g_auto(GStrv) firsts = words_of(first);
    g_auto(GStrv) agains = words_of(again);
    g_auto(GStrv) others = words_of(other);
    const guint count = g_strv_length(firsts);
    if (g_strv_length(agains) != count)
        return false;
    if (g_strv_length(others) != count)
        return true;
    for (guint i = 0; i < count; i++)
        if (strcmp(firsts[i], agains[i]) == 0 && strcmp(firsts[i], others[i]) != 0)
            return true;
    return false;
}

bool rl_outputs_differ(const GString *first, const GString *again, const GString *other,
                       struct rl_output_difference *difference)
{
    struct reader firsts = {first, 0}, agains = {again != NULL ? again : first, 0},
                  others = {other, 0};
    for (unsigned line = 1; firsts.at < first->len || others.at < other->len; line++) {
        g_autofree char *ours = next_line(&firsts), *repeated = next_line(&agains);
        g_autofree char *theirs = next_line(&others);
        if (lines_differ(ours, repeated, theirs)) {
            *difference = (struct rl_output_difference){line, g_steal_pointer(&ours),
                                                        g_steal_pointer(&theirs)};
            return true;
        }
    }
    return false;
}
