/*
 * A build writes beside its sources, so it gets a copy of them. The copy keeps their whole path
 * under a root of its own: "../common" then means the same, and a name is turned back by cutting
 * the root off.
 */
#include "project/folder.h"

#include "support/binary.h"
#include "support/paths.h"
#include "support/regex.h"
#include "support/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define RULES_FILE \
    "(?i)/((GNU)?makefile[^/]*|make\\.[^/]*|CMakeLists\\.txt)$|\\.(mk|make|cmake|sh)$"
#define COMPILED_FILE "\\.(o|a|so(\\.\\d+)*)$"

/* What the build's own texts say of places outside the folder. */
struct reach {
    GHashTable *ancestors; /* folders that some ".." leads to */
    GHashTable *names;     /* every part of every path */
};

static bool is_code(const char *path)
{
    return rl_language_of(path) != RL_NO_LANGUAGE || rl_is_header(path);
}

/* A path may be put together from variables, so the way up and the names are noted apart. */
static void note_reach(const char *path, struct reach *reach)
{
    const bool is_rules = rl_matches(RULES_FILE, path, 0);
    g_autofree char *text = is_rules || is_code(path) ? rl_read_text(path, NULL) : NULL;
    if (text == NULL)
        return;
    g_autofree char *paths =
        rl_replace(is_rules ? "#.*" : "^(?!\\s*#\\s*include).*", text, "", G_REGEX_MULTILINE);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(
             rl_regex("(?<!\\.)\\.\\.(/\\.\\.)*(?!\\.)|(?<=[/\"<])[^\\s/\"<>$(){};:]+", 0), paths,
             0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        if (g_str_has_prefix(word, ".."))
            g_hash_table_add(reach->ancestors, g_canonicalize_filename(word, folder));
        else
            g_hash_table_add(reach->names, g_steal_pointer(&word));
    }
}

static bool is_within(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) &&
           (path[strlen(folder)] == '/' || path[strlen(folder)] == '\0');
}

static bool is_listed(const GPtrArray *files, const char *path)
{
    g_autofree char *as_folder = g_strconcat(path, "/", NULL);
    return g_ptr_array_find_with_equal_func((GPtrArray *)files, path, g_str_equal, NULL) ||
           g_ptr_array_find_with_equal_func((GPtrArray *)files, as_folder, g_str_equal, NULL);
}

/* The next thing beside the folder that is named and not listed yet, or NULL. */
static char *next_neighbour(const char *folder, const struct reach *reach, const GPtrArray *files)
{
    GHashTableIter ancestors;
    g_hash_table_iter_init(&ancestors, reach->ancestors);
    for (void *ancestor; g_hash_table_iter_next(&ancestors, &ancestor, NULL);) {
        g_autoptr(GDir) entries =
            is_within(ancestor, folder) ? NULL : g_dir_open(ancestor, 0, NULL);
        for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
            g_autofree char *path = g_build_filename(ancestor, name, NULL);
            /* The root's own folders are named by paths such as /usr/include. */
            if (g_hash_table_remove(reach->names, name) && strcmp(ancestor, "/") != 0 &&
                !is_within(folder, path) && !is_listed(files, path))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

static bool list_with_neighbours(const char *folder, GPtrArray *files, GError **error)
{
    g_autoptr(GHashTable) ancestors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reach reach = {ancestors, names};
    for (char *next = g_strdup(folder); next != NULL;
         next = next_neighbour(folder, &reach, files)) {
        g_autofree char *path = next;
        GPtrArray *more = g_ptr_array_new_with_free_func(g_free);
        const bool listed = rl_list_folder(path, more, error);
        for (guint i = 0; listed && i < more->len; i++)
            note_reach(more->pdata[i], &reach);
        g_ptr_array_extend_and_steal(files, more);
        if (!listed)
            return false;
    }
    return true;
}

static char *stem_of(const char *path)
{
    return rl_with_suffix(strrchr(path, '/') + 1, "");
}

static bool is_foreign_program(const char *bytes, size_t length)
{
    static const char mach_o[] = "\xcf\xfa\xed\xfe", windows[] = "MZ\x90";
    return length > 4 && (memcmp(bytes, mach_o, 4) == 0 || memcmp(bytes, windows, 4) == 0);
}

/* What an earlier build left has none of our checks, and make would call it up to date. */
static bool is_left_over(const char *path, GHashTable *source_stems)
{
    g_autofree char *stem = stem_of(path), *inner_stem = rl_with_suffix(stem, "");
    const bool has_source = g_hash_table_contains(source_stems, stem) ||
                            g_hash_table_contains(source_stems, inner_stem);
    return rl_is_executable(path) || g_str_has_suffix(path, ".gch") ||
           (has_source && rl_matches("\\.[od]$", path, 0));
}

static bool copy_file(const char *path, const char *copy, const struct stat *status, GError **error)
{
    /* make and the shell take a Windows line's end for a part of the last word. */
    const bool is_rules = rl_matches(RULES_FILE, path, 0);
    g_autofree char *shown = rl_short_path(path);
    g_autofree char *bytes = is_rules ? rl_read_text(shown, error) : NULL;
    if (is_rules && bytes == NULL)
        return false;
    size_t length = is_rules ? strlen(bytes) : 0;
    /* If the build needs a file that we may not read, it will say so. */
    if (!is_rules && !g_file_get_contents(path, &bytes, &length, NULL))
        return true;
    if (is_foreign_program(bytes, length))
        return true;
    const int mode = (int)(status->st_mode & S_IRWXU) | S_IRUSR | S_IWUSR;
    if (!rl_overwrite(copy, bytes, length, mode, error))
        return false;
    /* A library is older than everything, so that it is built again if there is a rule for it. */
    struct timespec when = status->st_mtim;
    if (rl_matches(COMPILED_FILE, path, 0))
        when = (struct timespec){.tv_sec = 1};
    if (when.tv_sec < time(NULL))
        utimensat(AT_FDCWD, copy, (const struct timespec[]){when, when}, 0);
    return true;
}

bool rl_copy_folder(const char *folder, const char *root, GPtrArray *too_large, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!list_with_neighbours(folder, files, error))
        return false;
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++)
        if (rl_language_of(files->pdata[i]) != RL_NO_LANGUAGE)
            g_hash_table_add(stems, stem_of(files->pdata[i]));
    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        g_autofree char *copy = g_strconcat(root, path, NULL), *parent = g_path_get_dirname(copy);
        if (g_mkdir_with_parents(parent, 0700) != 0)
            return rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot make %s: %s", parent,
                           g_strerror(errno));
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_left_over(path, stems))
            continue;
        /* Test data, which the program reads where it is. */
        if (status.st_size > RL_MAX_SOURCE_BYTES && !is_code(path) &&
            !rl_matches(COMPILED_FILE, path, 0))
            g_ptr_array_add(too_large, g_path_get_basename(path));
        else if (!copy_file(path, copy, &status, error))
            return false;
    }
    return true;
}
