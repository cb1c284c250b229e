#include "grade/gradebook.h"

#include "grade/archive.h"
#include "grade/results.h"

#include <math.h>

enum {
    TITLE_ROWS = 10 /* that may stand above the header */
};

/* "Participant 12" in any language, and the header of an assignment in Canvas. */
#define PARTICIPANT "^\\D+?(\\d+)$"
#define ASSIGNMENT "^(.*?)\\s*\\((\\d+)\\)$"

/* A spreadsheet may give the whole column decimals. */
#define WHOLE "^\\d+([.,]0+)?$"

static bool matches(const rl_gradebook *book, guint row, guint column, const char *pattern)
{
    g_autofree char *cell = rl_sheet_cell(book->sheet, row, column);
    return g_regex_match_simple(pattern, cell, G_REGEX_CASELESS, 0);
}

/* How many headers match. `column` gets the last of them. */
static guint find_headers(const rl_gradebook *book, const char *pattern, guint *column)
{
    guint count = 0;
    for (guint i = 0; i < rl_sheet_width(book->sheet, book->header); i++)
        if (matches(book, book->header, i, pattern)) {
            *column = i;
            count++;
        }
    return count;
}

static bool recognise(rl_gradebook *book)
{
    for (book->header = 0; book->header < TITLE_ROWS; book->header++)
        /* In some languages Moodle has an "ID" too, but as its first column. */
        if (find_headers(book, "^ID$", &book->id_column) == 1 && book->id_column > 0) {
            book->platform = RL_CANVAS;
            return true;
        }
    book->id_column = 0;
    book->platform = RL_MOODLE;
    for (book->header = 0; book->header < TITLE_ROWS; book->header++)
        if (rl_sheet_width(book->sheet, book->header) > 2 &&
            matches(book, book->header, 0, "^\\D+$") &&
            matches(book, book->header + 1, 0, PARTICIPANT))
            return true;
    return false;
}

static double number_at(const rl_gradebook *book, guint row, guint column)
{
    g_autofree char *cell = g_strdelimit(rl_sheet_cell(book->sheet, row, column), ",", '.');
    return matches(book, row, column, "^\\d+([.,]\\d+)?$") ? g_ascii_strtod(cell, NULL) : 0;
}

/* Moodle translates its headers, but the maximum grade always follows the grade, on every row. */
static guint find_before_maximum(const rl_gradebook *book, guint *column)
{
    guint count = 0;
    for (guint i = 3; i < rl_sheet_width(book->sheet, book->header); i++) {
        const double first = number_at(book, book->header + 1, i);
        bool is_same = first > 0 && number_at(book, book->header + 1, i + 1) == 0;
        for (guint row = book->header + 2; is_same && row < book->sheet->rows->len; row++)
            is_same = !matches(book, row, 0, PARTICIPANT) || number_at(book, row, i) == first;
        if (is_same) {
            *column = i - 1;
            count++;
        }
    }
    return count;
}

static bool guess_column(rl_gradebook *book, const rl_rubric *rubric)
{
    if (book->platform == RL_MOODLE)
        return find_headers(book, "^Grade$", &book->grade_column) == 1 ||
               find_before_maximum(book, &book->grade_column) == 1;
    const struct rl_stage *first = rubric->stages->pdata[0];
    g_autofree char *own =
        g_strdup_printf("^lab[-_ ]*0*%d(?![\\d.]).*\\(\\d+\\)$", first->lab->number);
    return find_headers(book, ASSIGNMENT, &book->grade_column) == 1 ||
           (first->lab->stages->len == rubric->stages->len &&
            find_headers(book, own, &book->grade_column) == 1);
}

static bool choose_column(rl_gradebook *book, const char *path, const char *typed,
                          const rl_rubric *rubric, GError **error)
{
    g_autofree char *plain = g_strstrip(rl_plain_name(typed != NULL ? typed : "")),
                    *name = g_regex_escape_string(plain, -1);
    g_autofree char *pattern = g_strdup_printf("^%s(\\s*\\(\\d+\\))?$|\\(%s\\)$", name, name);
    if (typed == NULL ? guess_column(book, rubric)
                      : find_headers(book, pattern, &book->grade_column) == 1 &&
                            book->grade_column != book->id_column)
        return true;
    g_autoptr(GString) choices = g_string_new("");
    for (guint i = 0; i < rl_sheet_width(book->sheet, book->header); i++) {
        g_autofree char *header = rl_sheet_cell(book->sheet, book->header, i);
        if (book->platform == RL_MOODLE || matches(book, book->header, i, ASSIGNMENT))
            g_string_append_printf(choices, "\n    %s", header);
    }
    if (choices->len == 0)
        return rl_fail(
            error, RL_EXIT_BAD_INPUT,
            "%s has no assignment's column; make the assignment in Canvas, and export again", path);
    return rl_fail(error, RL_EXIT_BAD_INPUT, "say with --column which one column of %s to fill:%s",
                   path, choices->str);
}

/* The student's number on the platform, or NULL for a row that is no student's. */
static char *id_at(const rl_gradebook *book, guint row)
{
    g_autofree char *cell = rl_sheet_cell(book->sheet, row, book->id_column);
    if (!matches(book, row, book->id_column, book->platform == RL_MOODLE ? PARTICIPANT : WHOLE))
        return NULL;
    const char *digits = cell + strcspn(cell, "0123456789");
    return g_strndup(digits, strspn(digits, "0123456789"));
}

static void read_numbers(rl_gradebook *book)
{
    for (guint row = book->header + 1; row < book->sheet->rows->len; row++) {
        g_autofree char *id = id_at(book, row);
        const bool is_moodle = book->platform == RL_MOODLE;
        if (book->maximum == 0 && (id != NULL) == is_moodle)
            book->maximum = number_at(book, row, book->grade_column + is_moodle);
        for (guint column = 0; column < rl_sheet_width(book->sheet, row); column++)
            book->has_decimal_comma =
                book->has_decimal_comma || matches(book, row, column, "^\\d+,\\d\\d?$");
    }
}

static bool read_sheet(rl_gradebook *book, const char *path, GError **error)
{
    g_autoptr(GError) problem = NULL;
    for (const char *delimiter = ",;\t"; *delimiter != '\0'; delimiter++) {
        g_clear_pointer(&book->sheet, rl_sheet_free);
        book->sheet = rl_sheet_read(path, *delimiter, problem == NULL ? &problem : NULL);
        if (book->sheet != NULL && recognise(book))
            return true;
    }
    if (problem != NULL)
        g_propagate_error(error, g_steal_pointer(&problem));
    else
        (void)rl_fail(error, RL_EXIT_BAD_INPUT,
                      "%s is neither Canvas's gradebook, with a column \"ID\", nor Moodle's "
                      "grading worksheet, with "
                      "\"Participant 12\" or the like in its first column",
                      path);
    return false;
}

rl_gradebook *rl_gradebook_read(const char *path, const char *column, bool scales,
                                const rl_rubric *rubric, GError **error)
{
    g_autoptr(rl_gradebook) book = g_new0(rl_gradebook, 1);
    book->scales = scales;
    if (!read_sheet(book, path, error) || !choose_column(book, path, column, rubric, error))
        return NULL;
    read_numbers(book);
    if (!scales || (book->maximum > 0 && rl_rubric_points(rubric, NULL) > 0))
        return g_steal_pointer(&book);
    (void)rl_fail(error, RL_EXIT_BAD_INPUT,
                  "--scale needs points possible, both in %s and in the labs", path);
    return NULL;
}

void rl_gradebook_free(rl_gradebook *book)
{
    g_clear_pointer(&book->sheet, rl_sheet_free);
    g_free(book);
}

#define AMBIGUOUS GUINT_TO_POINTER(G_MAXUINT)

static void index_under(GHashTable *rows, const char *prefix, const char *text, guint row)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    char *key = g_strconcat(prefix, folded, NULL);
    const void *known = g_hash_table_lookup(rows, key);
    g_hash_table_insert(rows, key,
                        known == NULL || known == GUINT_TO_POINTER(row) ? GUINT_TO_POINTER(row)
                                                                        : AMBIGUOUS);
}

/* A folder that is not a platform's may be called by a name, a login, an address or a number. */
static GHashTable *index_rows(const rl_gradebook *book)
{
    GHashTable *rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint row = book->header + 1; row < book->sheet->rows->len; row++) {
        g_autofree char *id = id_at(book, row);
        if (id == NULL)
            continue;
        index_under(rows, "id ", id, row);
        for (guint column = 0; column < book->grade_column; column++) {
            g_autofree char *cell = rl_sheet_cell(book->sheet, row, column);
            if (column <= 1 || strchr(cell, '@') != NULL ||
                matches(book, book->header, column, "\\bID\\b"))
                index_under(rows, "name ", cell, row);
        }
    }
    return rows;
}

static void *row_of(const rl_gradebook *book, GHashTable *rows, const rl_student *student)
{
    if (student->platform != RL_NO_PLATFORM && student->platform != book->platform)
        return NULL;
    g_autofree char *folded = g_utf8_casefold(student->name, -1);
    g_autofree char *key = student->id != NULL ? g_strconcat("id ", student->id, NULL)
                                               : g_strconcat("name ", folded, NULL);
    return g_hash_table_lookup(rows, key);
}

static void fill(rl_gradebook *book, rl_session *session, const rl_student *student, guint row)
{
    double total = rl_score(session->rubric, student, NULL);
    if (total < 0) {
        rl_session_remark(session, "%s is not graded, so the gradebook's cell is left as it was",
                          student->name);
        return;
    }
    if (book->scales)
        total = round(100 * total * book->maximum / rl_rubric_points(session->rubric, NULL)) / 100;
    if (book->platform == RL_MOODLE && book->maximum > 0 && total > book->maximum)
        rl_session_remark(session, "%s has more than the maximum grade, which Moodle may refuse",
                          student->name);
    g_autofree char *text = g_strdup(rl_points_text(total));
    rl_sheet_set(book->sheet, row, book->grade_column,
                 book->has_decimal_comma ? g_strdelimit(text, ".", ',') : text);
}

bool rl_gradebook_write(rl_gradebook *book, rl_session *session, GError **error)
{
    g_autoptr(GHashTable) rows = index_rows(book);
    g_autofree guint *claims = g_new0(guint, book->sheet->rows->len);
    for (guint i = 0; i < session->students->len; i++) {
        const void *row = row_of(book, rows, session->students->pdata[i]);
        if (row != NULL && row != AMBIGUOUS)
            claims[GPOINTER_TO_UINT(row)]++;
    }
    for (guint i = 0; i < session->students->len; i++) {
        const rl_student *student = session->students->pdata[i];
        const void *row = row_of(book, rows, student);
        if (row != NULL && row != AMBIGUOUS && claims[GPOINTER_TO_UINT(row)] == 1)
            fill(book, session, student, GPOINTER_TO_UINT(row));
        else
            rl_session_remark(session, "unmatched: %s %s", student->name,
                              row == NULL ? "has no row in the gradebook"
                              : row == AMBIGUOUS
                                  ? "fits several rows of the gradebook"
                                  : "fits the same row of the gradebook as another submission");
    }
    for (guint row = book->header + 1; row < book->sheet->rows->len; row++) {
        g_autofree char *id = id_at(book, row),
                        *name = rl_sheet_cell(book->sheet, row, book->id_column == 0);
        if (id != NULL && claims[row] == 0)
            rl_session_remark(session, "unmatched: %s (%s) is in the gradebook, with no submission",
                              name, id);
    }
    const int possible = rl_rubric_points(session->rubric, NULL);
    if (!book->scales && book->maximum > 0 && book->maximum != possible)
        rl_session_remark(
            session,
            "the gradebook's column is out of %g, and these labs out of %d; --scale converts",
            book->maximum, possible);
    g_autofree char *text = rl_sheet_text(book->sheet);
    return rl_put_result(session, RL_GRADEBOOK_FILE, text, error);
}
