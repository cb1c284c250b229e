/* course.ini and lab.ini as people type them. */
#include "support/ini.h"
#include "suite.h"

static const struct rl_ini_key keys[] = {{"list", RL_INI_LIST, rl_ini_is_number},
                                         {"text", RL_INI_TEXT, NULL},
                                         {"hint", RL_INI_VERBATIM, NULL},
                                         {0}};

static rl_ini *parsed(const char *lines, GError **error)
{
    g_autofree char *text = g_strconcat("; top\n [ Stage  1 ] ; first\n", lines, NULL);
    return rl_ini_parse("a.ini", text, keys, error);
}

static const struct rl_ini_entry *entry_of(const rl_ini *ini)
{
    assert_non_null(ini);
    assert_int_equal(ini->entries->len, 2);
    return &g_array_index(ini->entries, struct rl_ini_entry, 1);
}

TEST(a_value_ends_where_it_seems_to_and_is_written_back_alike)
{
    static const char *const cases[][2] = {
        {"Points = 10 # each", "10"},
        {"points=10;each", "10"},
        {"points\u00A0=\u00A010", "10"},
        {"points: '10' ; each", "10"},
        {"points = “10”", "10"},
        {"points =", ""},
        {"points = \"\"", ""},
        {"LIST = 1-3, 5 # so far", "1-3, 5"},
        {"list = 1; 3;4 ; 5 is slow", "1; 3;4"},
        {"list = 4; 5, six", "4; 5, six"},
        {"list = 4; the best", "4"},
        {"text = https://example.edu/a;b#main ; ours", "https://example.edu/a;b#main"},
        {"text = C# and #pragma, task # 2", "C# and #pragma, task # 2"},
        {"text = \"a # b\" # c", "a # b"},
        {"hint = Add #pragma omp; then x = 1 ; # of ranks",
         "Add #pragma omp; then x = 1 ; # of ranks"},
        {"hint = \"TLS\" is not \"UCX_TLS\"", "\"TLS\" is not \"UCX_TLS\""},
        {"hint = 'a'; is a statement", "'a'; is a statement"},
        {"hint = \"Look at rank 0.\" # vague", "Look at rank 0."}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rl_ini) ini = parsed(cases[i][0], NULL);
        assert_string_equal(entry_of(ini)->section, "stage 1");
        assert_string_equal(entry_of(ini)->value, cases[i][1]);
        g_autoptr(rl_ini) again = parsed(entry_of(ini)->plain_line, NULL);
        assert_string_equal(entry_of(again)->value, cases[i][1]);
    }
}

TEST(what_is_repeated_or_is_no_entry_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"a = 1\n\nA = 1", "a.ini:5: in [stage 1], `a` is on line 3 already; keep one"},
        {"list = 1 ; 2, 3", "a.ini:3: in [stage 1], `list` has a \";\" that may begin a comment or "
                            "join the list; write \"#\" or \",\""},
        {"[lab]\n[stage 1]", "a.ini:4: [stage 1] is on line 2 already; keep one"},
        {"[lab",
         "a.ini:3: this is not a [section], a `key = value` under one, or a comment: [lab"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(parsed(cases[i][0], &error));
        assert_string_equal(error->message, cases[i][1]);
    }
}

static bool is_clear(const char *list, uint64_t most)
{
    g_autofree char *line = g_strconcat("list = ", list, NULL);
    g_autoptr(rl_ini) ini = parsed(line, NULL);
    return rl_ini_check_numbers(ini, "stage 1", "list", most, NULL);
}

TEST(a_number_with_grouped_thousands_is_not_guessed_at)
{
    assert_false(is_clear("10,007", 64));
    assert_false(is_clear("1, 65,536", G_MAXINT));
    assert_false(is_clear("1 000 000", G_MAXINT));
    assert_true(is_clear("4,128", 256));
    assert_true(is_clear("1,100,1000", G_MAXINT));
    assert_true(is_clear("65, 536 100 1,2,3", G_MAXINT));
}
