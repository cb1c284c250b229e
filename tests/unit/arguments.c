/* Command lines as Makefiles write them, and what the compiler says back. */
#include "compile/arguments.h"
#include "diagnose/diagnose.h"
#include "sandbox/scratch.h"
#include "suite.h"

static rl_request *read_line(const char *line, enum rl_syntax syntax, GError **error)
{
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_autoptr(rl_request) request = rl_request_new(RL_CHECKED_OBJECT);
    return rl_read_arguments(words, syntax, request, error) ? g_steal_pointer(&request) : NULL;
}

static void assert_words(const GPtrArray *words, const char *expected)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", (const char *)words->pdata[i]);
    assert_string_equal(text->str, expected);
}

static enum rl_language_id language_at(const rl_request *request, guint index)
{
    return g_array_index(request->sources, struct rl_source, index).language;
}

TEST(flags_that_would_cost_a_line_or_a_check_are_passed_over)
{
    g_autoptr(rl_request) request =
        read_line("-O3 -s -g0 -gsplit-dwarf -flto=auto -static -Werror -fsanitize=thread -Wl,-s "
                  "-march=native -Werror=return-type -std=c++14 a.cc -o a",
                  RL_GCC_SYNTAX, NULL);
    assert_words(request->code, "-O3 -march=native -Werror=return-type -std=c++14");
    assert_words(request->linker, "a.cc");
    assert_string_equal(request->output, "a");
}

TEST(the_flags_of_a_mac_and_of_intel_become_those_of_gcc)
{
    g_autoptr(rl_request) request = read_line(
        "-Xpreprocessor -fopenmp -lomp -stdlib=libc++ -arch arm64 -xHost -qopenmp -ipo a.c",
        RL_GCC_SYNTAX, NULL);
    assert_words(request->code, "-fopenmp -march=native -fopenmp");
    assert_words(request->linker, "a.c");
    assert_null(request->output);
}

TEST(a_value_may_be_joined_or_apart_and_the_linker_keeps_its_order)
{
    g_autoptr(rl_request) request =
        read_line("-DN=4 -D 'NAME=a b' -Iinc -I more -oprog -lm x.o b.c -l foo -L/opt/lib -lmpich "
                  "-Wl,--as-needed libz.a -lcudart",
                  RL_GCC_SYNTAX, NULL);
    assert_words(request->preprocessor, "-D N=4 -D NAME=a b -I inc -I more");
    assert_words(request->linker, "-lm x.o b.c -lfoo -L /opt/lib -Wl,--as-needed libz.a");
    assert_string_equal(request->output, "prog");
}

TEST(the_language_follows_the_suffix_the_compiler_and_x)
{
    g_autoptr(rl_request) request =
        read_line("a.c b.cxx c.cu -x c++ d.c -x none e.c", RL_GCC_SYNTAX, NULL);
    const enum rl_language_id expected[] = {RL_C_LANGUAGE, RL_CXX_LANGUAGE, RL_CUDA_LANGUAGE,
                                            RL_CXX_LANGUAGE, RL_C_LANGUAGE};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_int_equal(language_at(request, i), expected[i]);
    request->is_cxx = true;
    assert_true(rl_read_arguments((char *[]){"f.c", NULL}, RL_GCC_SYNTAX, request, NULL));
    assert_int_equal(language_at(request, 5), RL_CXX_LANGUAGE);
}

TEST(a_question_to_the_compiler_builds_nothing)
{
    const char *const questions[] = {"--version",     "-MM a.c",           "-E -",
                                     "--showme:link", "-x c++-header a.h", "-dumpversion"};
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
        g_autoptr(rl_request) request = read_line(questions[i], RL_GCC_SYNTAX, NULL);
        assert_true(request->is_query);
    }
    g_autoptr(rl_request) request =
        read_line("-MMD -MP -MF x.Td -MT x.o -c x.c", RL_GCC_SYNTAX, NULL);
    assert_false(request->is_query);
    assert_true(request->rule.is_wanted && request->stops_at_objects);
    assert_string_equal(request->rule.file, "x.Td");
    assert_string_equal(request->rule.target, "x.o");
}

TEST(nvcc_hands_the_hosts_options_on_and_refuses_what_it_does_not_know)
{
    g_autoptr(rl_request) request =
        read_line("-O3 -gencode arch=compute_60,code=sm_60 -Xptxas=-v --use_fast_math -std=c++11 "
                  "-Xcompiler '-fopenmp -Wall' -Xcompiler=-fPIC,-DX -ccbin mpicxx -dc k.cu",
                  RL_NVCC_SYNTAX, NULL);
    assert_words(request->code, "-std=c++11 -fopenmp -Wall -fPIC");
    assert_words(request->preprocessor, "-D X");
    assert_words(request->linker, "k.cu");
    assert_true(request->stops_at_objects);
    const char *const refused[][2] = {{"--ptx k.cu", "option --ptx"}, {"k.cu -o", "needs a value"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_line(refused[i][0], RL_NVCC_SYNTAX, &error));
        assert_non_null(strstr(error->message, refused[i][1]));
    }
}

TEST(another_mpis_headers_come_last_and_a_file_of_options_is_read)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *header = g_build_filename(folder, "mpi.h", NULL);
    g_autofree char *file = g_build_filename(folder, "options", NULL);
    g_autofree char *text = g_strdup_printf("-I'%s'\n", folder);
    g_autofree char *line = g_strdup_printf("'@%s'", file);
    g_autofree char *expected = g_strconcat("-idirafter ", folder, NULL);
    assert_true(g_file_set_contents(header, "", 0, NULL));
    assert_true(g_file_set_contents(file, text, -1, NULL));
    g_autoptr(rl_request) request = read_line(line, RL_GCC_SYNTAX, NULL);
    assert_words(request->preprocessor, expected);
    assert_true(g_file_set_contents(file, line, -1, NULL));
    assert_null(read_line(line, RL_GCC_SYNTAX, NULL));
    rl_remove_tree(folder);
}

static void assert_first_place(struct rl_finding *finding, const char *file, int line)
{
    assert_true(finding->places->len > 0);
    assert_string_equal(g_array_index(finding->places, struct rl_place, 0).file, file);
    assert_int_equal(g_array_index(finding->places, struct rl_place, 0).line, line);
    rl_finding_free(finding);
}

TEST(a_build_error_is_shown_though_pages_of_warnings_come_first)
{
    g_autoptr(GString) log = g_string_new("");
    for (int i = 0; i < 100; i++)
        g_string_append(log, "a.cc:1:5: warning: unused\n    1 | int x;\n      |     ^\n");
    g_string_append(log, "a.cc: In function 'int main()':\na.cc:9:3: error: no such name\n");
    struct rl_finding *finding = rl_build_failure("hw", log->str, false);
    assert_string_equal(finding->detail,
                        "a.cc: In function 'int main()':\na.cc:9:3: error: no such name\n");
    assert_first_place(finding, "a.cc", 9);
}

TEST(an_error_in_a_template_or_a_link_is_placed_in_the_students_own_line)
{
    assert_first_place(
        rl_build_failure("hw",
                         "/usr/include/c++/12/algo.h: In instantiation of 'f':\n"
                         "hw/a.cc:7:14:   required from here\n"
                         "/usr/include/c++/12/ops.h:45:23: error: no match for '<'\n",
                         false),
        "hw/a.cc", 7);
    assert_first_place(rl_build_failure("hw",
                                        "In file included from /usr/include/a.h:7,\n"
                                        "                 from hw/a.c:2:\n"
                                        "/usr/include/b.h:11:1: error: expected ';'\n",
                                        false),
                       "hw/a.c", 2);
    struct rl_finding *finding =
        rl_build_failure("hw",
                         "/usr/bin/ld: a.o: in function `main':\n"
                         "hw/a.cc:12: undefined reference to `omp_get_wtime'\n",
                         false);
    assert_non_null(strstr(finding->advice, "-fopenmp"));
    assert_first_place(finding, "hw/a.cc", 12);
}
