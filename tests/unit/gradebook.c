/* Whose row of a gradebook gets which mark. */
#include "grade/gradebook.h"
#include "suite.h"

#include <unistd.h>

typedef struct {
    GPtrArray *students;
    char *grades;  /* the filled column, its cells joined by "|" */
    char *remarks; /* a line each */
    char *text;    /* of the whole sheet */
} filled;

static void clear_filled(filled *result)
{
    g_ptr_array_unref(result->students);
    g_free(result->grades);
    g_free(result->remarks);
    g_free(result->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(filled, clear_filled)

static rl_gradebook *read_book(const char *bytes, gssize length, bool scales, GError **error)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    assert_true(
        g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    rl_gradebook *book = rl_gradebook_read(
        (struct rl_gradebook_request){.path = path, .scales = scales, .lab = 1, .possible = 50},
        error);
    unlink(path);
    return book;
}

static rl_gradebook *book_of(const char *text, bool scales)
{
    rl_gradebook *book = read_book(text, -1, scales, NULL);
    assert_non_null(book);
    return book;
}

static rl_student *owner_of(char *file)
{
    g_auto(rl_submission_name) name = rl_submission_name_parse(file, false);
    if (name.platform == RL_NO_PLATFORM)
        return rl_student_new(file);
    rl_student *student = rl_student_new(name.other.owner ? name.other.owner : name.reading.owner);
    student->platform = name.platform;
    student->id = g_strdup(name.reading.id);
    student->other_id = g_strdup(name.other.id);
    return student;
}

/* The files are separated by "|". The first earns `points`, the second twice that, and so on. */
static filled fill_with(double points, const char *sheet, const char *files, bool scales)
{
    g_autoptr(rl_gradebook) book = book_of(sheet, scales);
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(struct rl_student_total));
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    filled result = {.students = rl_student_list_new()};
    g_auto(GStrv) names = g_strsplit(files, "|", -1);
    for (guint i = 0; names[i] != NULL; i++) {
        g_ptr_array_add(result.students, owner_of(names[i]));
        g_array_append_vals(
            totals, &(struct rl_student_total){result.students->pdata[i], points * (i + 1), false},
            1);
    }
    rl_gradebook_fill(book, totals, remarks);
    g_ptr_array_add(remarks, NULL);
    result.remarks = g_strjoinv("\n", (char **)remarks->pdata);
    GString *grades = g_string_new("");
    for (guint row = book->header + 1; row < book->sheet->rows->len; row++) {
        g_autofree char *cell = rl_sheet_cell(book->sheet, row, book->columns.grade);
        g_string_append_printf(grades, "%s%s", row > book->header + 1 ? "|" : "", cell);
    }
    result.grades = g_string_free(grades, false);
    result.text = rl_sheet_text(book->sheet);
    return result;
}

static filled fill(const char *sheet, const char *files, bool scales)
{
    return fill_with(1, sheet, files, scales);
}

#define remarks_on(result, words) assert_contains((result).remarks, words)

#define TEAMS                                                    \
    "Participant 1,Ann Able,Submitted,R&D_1,,50.00,Yes\n"        \
    "Participant 2,Bo Baker,Submitted,R&D_1,,50.00,Yes\n"        \
    "Participant 3,Cy Cole,Submitted,Blue,,50.00,Yes\n"          \
    "Participant 4,Di Dunn,Submitted,Default group,,50.00,Yes\n" \
    "Participant 5,Ed East,No submission,Red,,50.00,Yes\n"

TEST(each_member_of_a_moodle_group_gets_its_mark)
{
    static const char *const sheets[] = {
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n" TEAMS,
        "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden\n" TEAMS};
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++) {
        g_auto(filled) result =
            fill(sheets[i],
                 "Ramp;D 1_3_assignsubmission_file|Blue-Cy Cole_3_assignsubmission_file|"
                 "Default group_assignsubmission_file|Gone_5_assignsubmission_file",
                 false);
        assert_string_equal(result.grades, "1|1|2|3|");
        remarks_on(result, "Gone_5 has the number of Ed East (5), but not that name");
    }
}

TEST(groups_with_like_names_are_not_confused)
{
    g_auto(filled) result =
        fill("Identifier,Group,Grade\nParticipant 1,1.11,\nParticipant 2,11.1,\n"
             "Participant 3,a/b,\nParticipant 4,a:b,\n",
             "11.1_1_assignsubmission_file|ab_3_assignsubmission_file", false);
    assert_string_equal(result.grades, "|1||");
    remarks_on(result, "ab_3 fits several groups");
}

TEST(a_worksheet_in_any_order_says_who_is_late_or_left_a_draft)
{
    g_auto(filled) result =
        fill("Maximum grade,Grade,Status,Full name,Identifier\n"
             "100.00,,Submitted for grading - 2 days late,Zo\xeb O'Neil,Participant 7\n"
             "100.00,,\"Submitted for grading - Extension granted until: Friday, 1 May\",Al "
             "Late,Participant 8\n"
             "100.00,,Draft (not submitted),Bo Baker,Participant 9\n",
             "Zoë ONeil_7_assignsubmission_file|Al "
             "Late_8_assignsubmission_file|Participant_9_assignsubmission_file",
             true);
    assert_string_equal(result.grades, "2|4|6");
    assert_true(((rl_student *)result.students->pdata[0])->late);
    assert_false(((rl_student *)result.students->pdata[1])->late);
    assert_string_equal(
        result.remarks,
        "Bo Baker (9) left a draft and did not submit it; it is graded all the same");
}

TEST(moodles_export_is_matched_by_names_that_fit_one_row)
{
    g_auto(filled) result = fill(
        "\"First name\",\"Last name\",\"ID number\",\"Email address\",\"Quiz: Week 1 (Real)\","
        "\"Assignment: Lab 1 (Real)\",\"Assignment: Lab 1 (Percentage)\",\"Course total (Real)\"\n"
        "Ann,Able,s1,ann@example.edu,3,-,-,3\nAl,Chen,s2,al@example.edu,-,-,-,-\n"
        "Al,Chen,s3,ac@example.edu,-,-,-,-\nBo,Baker,s4,bo@example.edu,-,-,-,-\n",
        "Ann Able_4_assignsubmission_file|Al Chen_5_assignsubmission_file|S4", false);
    assert_string_equal(result.grades, "1|-|-|3");
    remarks_on(result, "Al Chen_5 fits several rows");
}

TEST(canvas_keeps_the_excused_and_gives_nobody_anothers_mark)
{
    g_auto(filled) result = fill(
        "ID,Lab 1 (8),Student\n,50.00,Points Possible\n7,,\"Zed, Al\"\n310,,\"Able, Ann\"\n"
        "101,,\"Lovelace, Ada\"\n9001,,\"Hay, Hal\"\n102,EX,\"Doe, Jo\"\n12345,,\"Ivy, Ida\"\n",
        "pair_7_310_9002_a.zip|lovelaceada_101_9001_2027_a.zip|doejo_102_9003_a.zip|anon_12345_"
        "9004_a.zip",
        false);
    assert_string_equal(result.grades, "50.00|||2||EX|");
    remarks_on(result, "may be user 7 or user 310");
    remarks_on(result, "Doe, Jo (102) is excused");
    remarks_on(result, "anon_12345 is anonymous");
}

TEST(a_sheets_cells_come_back_as_they_were)
{
    const char *text = "Student,ID,Lab (1),Notes\n\"A, \"\"B\"\"\",1,,\"two\nlines\"\n,,,\n";
    g_autoptr(rl_gradebook) book = book_of(text, false);
    g_autofree char *again = rl_sheet_text(book->sheet);
    assert_string_equal(again, text);
}

TEST(canvas_is_filled_in_as_a_spreadsheet_saves_it_again)
{
    g_auto(filled) decimal = fill_with(
        12.5, "Student,ID,SIS User ID,Quiz (7),Lab 1 (8)\n\"Lovelace, Ada\",101.0,007,-1,\n",
        "lovelaceada_101_1_a.zip", false);
    assert_contains(decimal.text, "\"Lovelace, Ada\",101.0,007,-1,12.5");
    g_auto(filled) german =
        fill_with(12.5,
                  "\xef\xbb\xbfsep=;\r\nStudent;ID;SIS User ID;Quiz (7);Lab 1 (8);Current Score\r\n"
                  "    Points Possible;;;5,00;100,00;(read only)\r\n"
                  "\"Lovelace, Ada\";101;007;-1;;80\r\n;;;;;\r\n",
                  "lovelaceada_101_1_a.zip", false);
    assert_contains(german.text, "\"Lovelace, Ada\";101;007;-1;\"12,5\";80");
    assert_true(g_str_has_prefix(german.text, "\xef\xbb\xbfsep=;\n"));
}

TEST(moodles_worksheet_is_filled_in_any_language_and_encoding)
{
    const char *file = "Zoë Ünal_11_assignsubmission_file_4-ring.c";
    g_auto(filled) english =
        fill_with(12.5,
                  "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum "
                  "Grade\",\"Last modified\"\n"
                  "\"Participant 11\",\"Zoë Ünal\",z@example.edu,Submitted,,50.00,-\n",
                  file, false);
    assert_contains(english.text,
                    "\nParticipant 11,Zoë Ünal,z@example.edu,Submitted,12.5,50.00,-\n");
    g_auto(filled) german = fill_with(
        12.5,
        "ID;Vollst\344ndiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Zuletzt ge\344ndert\n"
        "Teilnehmer/in11;Zo\353 \334nal;4711;Abgegeben;;50,00;-\n"
        "Teilnehmer/in12;Bo;4712;Nein;;50,00;-\n",
        file, false);
    assert_contains(german.text,
                    "\nTeilnehmer/in11;Zo\353 \334nal;4711;Abgegeben;\"12,5\";\"50,00\";-\n");
}

TEST(plain_folders_match_a_login_or_a_name_but_never_by_a_guess)
{
    g_auto(filled) result = fill_with(12.5,
                                      "Student,ID,SIS Login ID,Section,Homework (8)\n"
                                      "A,101,ada,x,\ntwin,102,t1,x,\ntwin,104,t2,x,\nC,103,cy,x,\n",
                                      "ADA|twin|103|cy", false);
    assert_string_equal(result.text,
                        "Student,ID,SIS Login ID,Section,Homework (8)\n"
                        "A,101,ada,x,12.5\ntwin,102,t1,x,\ntwin,104,t2,x,\nC,103,cy,x,\n");
    remarks_on(result, "unmatched: twin fits several rows");
    remarks_on(result, "unmatched: cy fits the same row of the gradebook as another submission");
}

static void refuses(const char *bytes, gssize length, const char *words)
{
    g_autoptr(GError) error = NULL;
    assert_null(read_book(bytes, length, false, &error));
    assert_int_equal(error->code, RL_EXIT_BAD_INPUT);
    assert_contains(error->message, words);
}

TEST(a_sheet_that_cannot_be_filled_is_refused)
{
    static const char workbook[] = "PK\3\4\24\0\0\0\10\0";
    refuses("name,mark\nada,\n", -1, "neither Canvas's gradebook");
    refuses("Student,ID,One (1)\n\"A,1,\n", -1, "a quotation mark out of place in row 2");
    refuses(workbook, sizeof workbook, "NUL bytes");
    g_autoptr(GError) error = NULL;
    assert_null(rl_gradebook_read((struct rl_gradebook_request){.path = "absent.csv"}, &error));
    assert_int_equal(error->code, RL_EXIT_BAD_INPUT);
}
