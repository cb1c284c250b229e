/* A student's folder: which of its files are copied, and which make up a program. */
#include "project/folder.h"
#include "suite.h"
#include "support/source.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *top;
    char *hw;
} tree;

static void clear_tree(tree *files)
{
    rl_remove_tree(files->top);
    g_free(files->top);
    g_free(files->hw);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tree, clear_tree)

static tree new_tree(void)
{
    char *top = g_dir_make_tmp(NULL, NULL);
    return (tree){top, g_build_filename(top, "course", "hw", NULL)};
}

static void put(const tree *files, const char *name, const char *text)
{
    g_autofree char *path = g_canonicalize_filename(name, files->hw);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* What the copy holds, from the course's folder down. */
static char *copied(const tree *files, GPtrArray *too_large)
{
    g_autofree char *root = g_build_filename(files->top, "root", NULL);
    g_autofree char *course = g_strconcat(root, files->top, "/course", NULL);
    assert_true(rl_copy_folder(files->hw, root, too_large, NULL));
    g_autoptr(GPtrArray) names = rl_files_under(course, "");
    g_ptr_array_add(names, NULL);
    return g_strjoinv(" ", (char **)names->pdata);
}

TEST(a_copy_leaves_out_earlier_builds_clutter_and_large_data)
{
    g_auto(tree) files = new_tree();
    const char *const names[] = {
        "a.cc",      "a.o",   "a.d", "given.o", "._a.cc", ".git/HEAD", "build/CMakeCache.txt",
        "build/x.h", "in.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        put(&files, names[i], "");
    g_autofree char *large = g_strnfill(RL_MAX_SOURCE_BYTES + 1, ' ');
    put(&files, "large.bin", large);
    put(&files, "large.hpp", large);
    put(&files, "from-a-mac", "\xcf\xfa\xed\xfe and so on");
    put(&files, "Makefile",
        "\xef\xbb\xbf"
        "CXX = mpicxx\r\n");
    g_autofree char *program = g_build_filename(files.hw, "program", NULL);
    g_autofree char *circle = g_build_filename(files.hw, "circle", NULL);
    assert_true(rl_copy_file("/bin/sh", program, NULL));
    assert_int_equal(symlink(".", circle), 0);

    g_autoptr(GPtrArray) too_large = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *listing = copied(&files, too_large);
    assert_string_equal(listing, "hw/Makefile hw/a.cc hw/given.o hw/in.txt hw/large.hpp");
    assert_int_equal(too_large->len, 1);
    assert_string_equal(too_large->pdata[0], "large.bin");
    g_autofree char *rules = g_strconcat(files.top, "/root", files.hw, "/Makefile", NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(rules, &text, NULL, NULL));
    assert_string_equal(text, "CXX = mpicxx\n");
}

TEST(a_copy_has_the_neighbours_that_are_named_and_no_others)
{
    g_auto(tree) files = new_tree();
    put(&files, "Makefile", "TOP = ..\ninclude $(TOP)/rules.mk # not ../other\n");
    put(&files, "a.c", "#include \"../common/util.h\"\nconst char *name = \"../data/x\";\n");
    put(&files, "../rules.mk", "CFLAGS = -I$(TOP)/include\n");
    const char *const names[] = {"../common/util.h", "../include/x.h", "../other/b.c", "../data/x"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        put(&files, names[i], "");
    g_autofree char *listing = copied(&files, NULL);
    assert_string_equal(listing, "common/util.h hw/Makefile hw/a.c include/x.h rules.mk");
}

TEST(a_folder_of_too_many_files_is_refused)
{
    g_auto(tree) files = new_tree();
    put(&files, "0", "");
    g_autofree char *first = g_build_filename(files.hw, "0", NULL);
    for (int i = 1; i <= RL_MAX_FOLDER_FILES; i++) {
        g_autofree char *path = g_strdup_printf("%s/%d", files.hw, i);
        assert_int_equal(link(first, path), 0);
    }
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    assert_false(rl_list_folder(files.hw, listed, &error));
    assert_non_null(strstr(error->message, "more than 10000 files"));
}

/* The names of the sources that are chosen, or else the error. */
static void assert_choice(const tree *files, const char *target, const char *expected)
{
    const struct rl_project project = {.path = files->hw, .target = target};
    g_autoptr(rl_request) request = rl_request_new(RL_CHECKED_OBJECT);
    g_autoptr(GError) error = NULL;
    if (!rl_add_folder_sources(&project, request, &error)) {
        assert_int_equal(error->code, RL_EXIT_BAD_INPUT);
        assert_non_null(strstr(error->message, expected));
        return;
    }
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < request->sources->len; i++) {
        const char *path = g_array_index(request->sources, struct rl_source, i).path;
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "", strrchr(path, '/') + 1);
    }
    assert_string_equal(names->str, expected);
}

TEST(a_folder_with_no_rules_is_one_main_and_all_that_has_none)
{
    g_auto(tree) files = new_tree();
    put(&files, "notes.txt", "");
    assert_choice(&files, NULL, "no C, C++ or CUDA source");
    put(&files, "seq.c", "int\nmain(void)\n{ }\n");
    put(&files, "src/util.cpp", "// int main() {}\n#ifdef TEST\nint main() {}\n#endif\n");
    put(&files, "part.c", "");
    put(&files, ".hidden.c", "");
    assert_choice(&files, NULL, "seq.c part.c util.cpp");
    put(&files, "par.cc", "#include \"part.c\"\nint main(int c, char **v) { MPI_Init(&c, &v); }");
    assert_choice(&files, NULL, "par.cc util.cpp");
    put(&files, "src/v2.cc", "auto main() -> int { MPI_Init(0, 0); }");
    assert_choice(&files, NULL, "several programs: par.cc, seq.c, src/v2.cc.");
    assert_choice(&files, "seq", "seq.c util.cpp");
    assert_choice(&files, "./src/v2.cc", "v2.cc util.cpp");
    assert_choice(&files, "2", "--target 2 does not name one");
}
