#include "grade/sheet.h"

#include "config.h"
#include "grade/archive.h"
#include "launch/source.h"

#ifdef RL_HAS_CSV
#include <csv.h>

static void add_cell(void *bytes, size_t length, void *rows)
{
    GPtrArray *all = rows;
    g_ptr_array_add(all->pdata[all->len - 1], g_strndup(bytes != NULL ? bytes : "", length));
}

static void begin_row(int ending, void *rows)
{
    (void)ending;
    g_ptr_array_add(rows, g_ptr_array_new_with_free_func(g_free));
}

/* Canvas indents its "Points Possible", and a tab may be the delimiter. */
static int is_never_space(unsigned char letter)
{
    (void)letter;
    return false;
}

static bool parse(rl_sheet *sheet, const char *path, const char *text, GError **error)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)sheet->delimiter);
    csv_set_space_func(&parser, is_never_space);
    begin_row(0, sheet->rows);
    const bool parsed =
        csv_parse(&parser, text, strlen(text), add_cell, begin_row, sheet->rows) == strlen(text) &&
        csv_fini(&parser, add_cell, begin_row, sheet->rows) == 0;
    csv_free(&parser);
    g_ptr_array_remove_index(sheet->rows, sheet->rows->len - 1);
    return parsed ||
           rl_fail(error, RL_EXIT_BAD_INPUT, "%s has a quotation mark out of place in row %u", path,
                   sheet->rows->len + 1);
}
#else
static bool parse(rl_sheet *sheet, const char *path, const char *text, GError **error)
{
    (void)sheet, (void)text;
    return rl_fail(error, RL_EXIT_CANNOT_RUN,
                   "reading %s needs libcsv, and this ranklab was built without it. Install "
                   "libcsv-dev, then run `make clean all`",
                   path);
}
#endif

static void free_row(void *row)
{
    g_ptr_array_unref(row);
}

rl_sheet *rl_sheet_read(const char *path, char delimiter, GError **error)
{
    g_autofree char *text = rl_read_text(path, error), *raw = NULL;
    if (text == NULL || !g_file_get_contents(path, &raw, NULL, error))
        return NULL;
    g_autoptr(rl_sheet) sheet = g_new0(rl_sheet, 1);
    *sheet = (rl_sheet){g_ptr_array_new_with_free_func(free_row), delimiter,
                        g_str_has_prefix(raw, "\xef\xbb\xbf")};
    return parse(sheet, path, text, error) ? g_steal_pointer(&sheet) : NULL;
}

void rl_sheet_free(rl_sheet *sheet)
{
    g_ptr_array_unref(sheet->rows);
    g_free(sheet);
}

guint rl_sheet_width(const rl_sheet *sheet, guint row)
{
    return row < sheet->rows->len ? ((const GPtrArray *)sheet->rows->pdata[row])->len : 0;
}

char *rl_sheet_cell(const rl_sheet *sheet, guint row, guint column)
{
    return column < rl_sheet_width(sheet, row)
               ? g_strstrip(
                     rl_plain_name(((const GPtrArray *)sheet->rows->pdata[row])->pdata[column]))
               : g_strdup("");
}

void rl_sheet_set(rl_sheet *sheet, guint row, guint column, const char *text)
{
    GPtrArray *cells = sheet->rows->pdata[row];
    while (cells->len <= column)
        g_ptr_array_add(cells, g_strdup(""));
    g_free(cells->pdata[column]);
    cells->pdata[column] = g_strdup(text);
}

/* Students choose their own names. Moodle's lone dash and a negative score are no formulas. */
static void write_cell(GString *text, const char *cell, char delimiter)
{
    const bool is_formula =
        g_regex_match_simple("^(?![-+]?[\\d.,]*$)\\s*[-+=@]", cell, G_REGEX_RAW, 0);
    g_autoptr(GString) doubled = g_string_new(cell);
    g_string_replace(doubled, "\"", "\"\"", 0);
    const char *quote =
        strpbrk(cell, "\"\n,;") != NULL || strchr(cell, delimiter) != NULL ? "\"" : "";
    g_string_append_printf(text, "%s%s%s%s", quote, is_formula ? "'" : "", doubled->str, quote);
}

char *rl_sheet_text(const rl_sheet *sheet)
{
    GString *text = g_string_new(sheet->has_mark ? "\xef\xbb\xbf" : "");
    for (guint row = 0; row < sheet->rows->len; row++) {
        const GPtrArray *cells = sheet->rows->pdata[row];
        for (guint column = 0; column < cells->len; column++) {
            write_cell(text, cells->pdata[column], sheet->delimiter);
            g_string_append_c(text, column + 1 < cells->len ? sheet->delimiter : '\n');
        }
    }
    return g_string_free(text, false);
}
