/* A finding as a student reads it: the claim, each line of source involved, then the advice. */
#include "sandbox/sandbox.h"
#include "support/source.h"
#include "text/report.h"

#include <inttypes.h>

enum {
    SHOWN_NOTES = 6,
    SHOWN_INNER_CALLERS = 4,
    SHOWN_OUTER_CALLERS = 2,
    SHOWN_SOURCE_BYTES = 160
};

static const struct rl_caller *caller_at(const struct rl_place *place, guint index)
{
    return &g_array_index(place->callers, struct rl_caller, index);
}

static bool same_callers(const struct rl_place *a, const struct rl_place *b)
{
    if (a->callers->len != b->callers->len)
        return false;
    for (guint i = 0; i < a->callers->len; i++)
        if (caller_at(a, i)->line != caller_at(b, i)->line ||
            strcmp(caller_at(a, i)->file, caller_at(b, i)->file) != 0)
            return false;
    return true;
}

static bool same_line(const struct rl_place *a, const struct rl_place *b)
{
    return a->line == b->line && g_strcmp0(a->file, b->file) == 0 &&
           g_strcmp0(a->call, b->call) == 0 && same_callers(a, b);
}

static bool same_note(const struct rl_place *a, const struct rl_place *b)
{
    return same_line(a, b) && g_strcmp0(a->note, b->note) == 0;
}

typedef bool likeness(const struct rl_place *, const struct rl_place *);

/* Names the ranks whose places are like this one. NULL unless it is the first of them. */
static char *ranks_like(const struct rl_finding *finding, const struct rl_place *place,
                        likeness *alike)
{
    struct rl_rank_set ranks = {0};
    RL_EACH (const struct rl_place, other, finding->places) {
        if (!alike(place, other))
            continue;
        if (other < place)
            return NULL;
        if (other->rank >= 0)
            rl_rank_set_add(&ranks, other->rank);
    }
    return place->rank >= 0 ? rl_name_ranks(&ranks) : g_strdup("");
}

char *source_line(const char *file, int line)
{
    g_autofree char *text =
        file != NULL && line > 0 && rl_sandbox_may_quote(file) ? rl_read_text(file, NULL) : NULL;
    g_auto(GStrv) lines = text != NULL ? g_strsplit(text, "\n", line + 1) : NULL;
    return lines != NULL && g_strv_length(lines) >= (guint)line
               ? g_strdup(g_strstrip(lines[line - 1]))
               : NULL;
}

/* Returns how far the source's text is indented. */
static int show_source(const struct rl_place *place)
{
    g_autofree char *source = source_line(place->file, place->line);
    if (source == NULL)
        return 6;
    g_autofree char *margin = g_strdup_printf("    %d | ", place->line);
    say(QUIET, "%s", margin);
    say(PLAIN, "%.*s\n", SHOWN_SOURCE_BYTES, source);
    return (int)strlen(margin);
}

static void show_notes(const struct rl_finding *finding, const struct rl_place *first, int indent)
{
    int shown = 0;
    RL_EACH (const struct rl_place, place, finding->places) {
        g_autofree char *ranks = same_line(place, first) && place->note != NULL
                                     ? ranks_like(finding, place, same_note)
                                     : NULL;
        if (ranks != NULL && shown++ < SHOWN_NOTES)
            say(CAUTION, "%*s%s%s %s\n", indent, "",
                g_str_has_prefix(ranks, "ranks") ? "each of " : "", ranks, place->note);
    }
    if (shown > SHOWN_NOTES)
        say(CAUTION, "%*s(and %d more)\n", indent, "", shown - SHOWN_NOTES);
}

static void show_callers(const struct rl_place *place, int indent)
{
    const guint count = place->callers->len;
    const guint shown = SHOWN_INNER_CALLERS + SHOWN_OUTER_CALLERS;
    const guint hidden = count > shown + 1 ? count - shown : 0;
    /* A name with a space is not one that the line could show: a lambda's, or a region's. */
    if (place->function != NULL && place->file != NULL &&
        (count > 0 || strchr(place->function, ' ') != NULL))
        say(QUIET, "%*sin %s\n", indent, "", place->function);
    for (guint i = 0; i < count; i++) {
        if (i == SHOWN_INNER_CALLERS && hidden > 0) {
            say(QUIET, "%*s(%u more calls)\n", indent, "", hidden);
            i += hidden;
        }
        const struct rl_caller *caller = caller_at(place, i);
        say(QUIET, "%*scalled from %s at %s:%d\n", indent, "", caller->function, caller->file,
            caller->line);
    }
}

static int show_line(const struct rl_finding *finding, const struct rl_place *place,
                     const char *ranks)
{
    say(PLAIN, "\n    ");
    if (place->file != NULL)
        say(HEADING, place->line > 0 ? "%s:%d    " : "%s    ", place->file, place->line);
    else if (place->call != NULL)
        say(HEADING, "in %s    ", place->call);
    say(PLAIN, "%s\n", ranks);
    const int indent = show_source(place);
    show_notes(finding, place, indent);
    show_callers(place, indent);
    return indent;
}

static void show_places(const struct rl_finding *finding)
{
    int lines = 0, indent = 4;
    bool lacks_lines = false;
    RL_EACH (const struct rl_place, place, finding->places) {
        g_autofree char *ranks = ranks_like(finding, place, same_line);
        if (ranks == NULL)
            continue;
        indent = show_line(finding, place, ranks);
        lacks_lines |= place->file == NULL && place->call != NULL;
        lines++;
    }
    if (finding->diagram != NULL) {
        g_autoptr(GString) diagram = g_string_new(finding->diagram);
        g_string_replace(diagram, "→", symbol("→", "->"), 0);
        say(PLAIN, "%s", lines == 1 ? "" : "\n");
        say_wrapped(CAUTION, lines == 1 ? indent : 4, diagram->str);
    }
    if (lacks_lines)
        say(QUIET, "\n    (Build the program with -g to see source lines.)\n");
}

static void show_buffer(const struct rl_cited_buffer *buffer)
{
    const struct rl_place *place = &buffer->place;
    say(PLAIN, "\n    ");
    say(HEADING, "%s:%d    ", place->file, place->line);
    say(PLAIN, "the buffer on rank %d\n", place->rank);
    const int indent = show_source(place);
    g_autofree char *name =
        buffer->name != NULL ? g_strdup_printf("`%s` has ", buffer->name) : g_strdup("");
    say(CAUTION, "%*s%s%" PRIu64 " byte%s, %s here\n", indent, "", name, buffer->bytes,
        rl_plural(buffer->bytes), buffer->storage == RL_STORAGE_HEAP ? "allocated" : "declared");
    show_callers(place, indent);
}

void show_finding(const struct rl_finding *finding, const char *context)
{
    const bool is_error = finding->severity == RL_ERROR;
    say(is_error ? BAD : CAUTION, "\n%s%s", is_error ? "" : "warning, ", finding->kind);
    if (context != NULL)
        say(PLAIN, " (%s)", context);
    say(HEADING, ": %s\n", finding->message);
    /* The compiler's own text already shows the line. */
    if (strcmp(finding->kind, "build") != 0)
        show_places(finding);
    if (finding->buffer != NULL)
        show_buffer(finding->buffer);
    if (finding->detail != NULL) {
        say(PLAIN, "\n");
        say_indented(PLAIN, 4, finding->detail);
    }
    if (finding->advice != NULL) {
        say(PLAIN, "\n");
        say_wrapped(PLAIN, 2, finding->advice);
    }
}

void show_warnings(const char *warnings)
{
    g_autofree char *escaped = rl_escape_controls(warnings != NULL ? warnings : "", -1);
    fputs(escaped, stderr);
}
