#include "dash/page.h"

#include "cli/report.h"

enum {
    TAB_WIDTH = 4,
    WIDEST_PROSE = 100
};

static bool is_mark(char byte)
{
    return byte >= ROLE_MARK && byte <= ROLE_MARK + CAUTION;
}

static enum ink ink_of(char mark)
{
    static const enum ink inks[] = {
        [PLAIN] = INK_PLAIN, [HEADING] = INK_HEADING, [QUIET] = INK_QUIET,
        [GOOD] = INK_GOOD,   [BAD] = INK_BAD,         [CAUTION] = INK_CAUTION};
    return inks[mark - ROLE_MARK];
}

struct typist {
    struct canvas *canvas; /* NULL while only counting rows */
    struct rect rect;
    int first;
    int row;
    int column;
    int indent;
    bool has_word; /* since the last line end of the text */
    enum ink ink;
};

static void type_word(struct typist *typist, const char *word)
{
    const int width = text_width(word);
    if (!typist->has_word)
        typist->indent =
            MIN(typist->column + (strcmp(word, "-") == 0 ? 2 : 0), typist->rect.width / 3);
    else if (typist->column + width > typist->rect.width) {
        typist->row++;
        typist->column = typist->indent;
    }
    typist->has_word = true;
    const int row = typist->row - typist->first;
    struct rect line = {typist->rect.x + typist->column, typist->rect.y + row,
                        typist->rect.width - typist->column, 1};
    if (typist->canvas != NULL && row >= 0 && row < typist->rect.height)
        put_text(typist->canvas, &line, typist->ink, word);
    typist->column += width;
}

/* A word longer than a row, such as a path, is broken, so that none of it is lost. */
static const char *end_of_word(const char *at, int room)
{
    do {
        room -= letter_width(g_utf8_get_char(at));
        at = g_utf8_next_char(at);
    } while (room > 1 && *at != '\0' && strchr(" \t\n", *at) == NULL && !is_mark(*at));
    return at;
}

/* Returns the number of rows. */
static int type_page(struct typist typist, const char *page)
{
    while (*page == '\n' || (is_mark(*page) && page[1] == '\n'))
        typist.ink = is_mark(*page) ? ink_of(*page) : typist.ink, page++;
    for (const char *at = page; *at != '\0';) {
        if (is_mark(*at)) {
            typist.ink = ink_of(*at++);
        } else if (*at == '\n') {
            typist.row++, typist.column = 0, typist.has_word = false, at++;
        } else if (*at == ' ' || *at == '\t') {
            typist.column += *at++ == ' ' ? 1 : TAB_WIDTH;
        } else {
            const char *end = end_of_word(
                at, typist.rect.width - (typist.has_word ? typist.indent : typist.column));
            g_autofree char *word = g_strndup(at, (size_t)(end - at));
            type_word(&typist, word);
            at = end;
        }
    }
    return typist.row + typist.has_word;
}

void draw_page(struct canvas *canvas, struct rect rect, const char *page, struct scroll *scroll)
{
    struct typist typist = {.rect = rect};
    typist.rect.width = MIN(rect.width, WIDEST_PROSE);
    const int rows = type_page(typist, page);
    scroll->height = rect.height;
    typist.first = scroll->first = MAX(MIN(scroll->first, rows - rect.height), 0);
    typist.canvas = canvas;
    type_page(typist, page);
    draw_scroll_bar(canvas, rect, scroll->first, rows);
}

bool scroll_page(struct scroll *scroll, int key)
{
    const int rows = rows_moved_by(key, scroll->height);
    scroll->first = MAX(scroll->first + rows, 0);
    return rows != 0;
}

static void say_prose(const char *line, bool *in_bold)
{
    g_auto(GStrv) parts = g_strsplit(line, "**", -1);
    for (char **part = parts; *part != NULL; part++) {
        say(*in_bold ? HEADING : PLAIN, "%s", *part);
        *in_bold ^= part[1] != NULL;
    }
}

static bool continues_paragraph(const char *line)
{
    return line != NULL &&
           !g_regex_match_simple("^\\s*($|[#|]|```|[-*] |\\d+\\. )", line, G_REGEX_RAW, 0);
}

void say_markdown(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool in_code = false, in_bold = false;
    for (char **line = lines; *line != NULL; line++) {
        if (g_str_has_prefix(*line, "```")) {
            in_code = !in_code;
        } else if (in_code) {
            say(GOOD, "  %s\n", *line);
        } else if (**line == '#') {
            say(HEADING, "%s\n", *line + strspn(*line, "# "));
        } else {
            say_prose(g_strchug(*line), &in_bold);
            say(PLAIN, **line != '\0' && continues_paragraph(line[1]) ? " " : "\n");
        }
    }
}

char *findings_page(const GPtrArray *findings)
{
    GString *page = g_string_new("");
    say_into(page);
    for (guint i = 0; i < findings->len; i++)
        show_finding(findings->pdata[i], NULL);
    say_into(NULL);
    return g_string_free(page, false);
}
