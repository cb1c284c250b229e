/* A folder's files, and the choice among its programs. */
#include "project/folder.h"

#include "support/paths.h"

#include <stdlib.h>

struct listing {
    const char *top;
    GPtrArray *files;
    GHashTable *ancestors; /* by their real paths, since a link may lead in a circle */
    int entries;
};

/* Those of git and of editors, a Mac's additions to a zip, and an earlier build by CMake. */
static bool is_clutter(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_str_has_prefix(name, "._") || strcmp(name, "CMakeCache.txt") == 0;
    return *name == '.' || strcmp(name, "__MACOSX") == 0 || strcmp(name, "CMakeFiles") == 0 ||
           (rl_folder_has(path, "CMakeCache.txt") && !rl_folder_has(path, "CMakeLists.txt"));
}

/* A folder is listed too, with a slash at its end, since a build may count on an empty one. */
static bool list(const char *path, struct listing *listing, GError **error)
{
    if (++listing->entries > RL_MAX_FOLDER_FILES)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "%s has more than %d files. Name the folder of one assignment.",
                       listing->top, RL_MAX_FOLDER_FILES);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(listing->files, g_strdup(path));
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    g_autofree char *real = entries != NULL ? realpath(path, NULL) : NULL;
    if (real == NULL || g_hash_table_contains(listing->ancestors, real))
        return true;
    g_ptr_array_add(listing->files, g_strconcat(path, "/", NULL));
    g_hash_table_add(listing->ancestors, real);
    bool listed = true;
    for (const char *name; listed && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        listed = is_clutter(inner) || list(inner, listing, error);
    }
    g_hash_table_remove(listing->ancestors, real);
    return listed;
}

bool rl_list_folder(const char *path, GPtrArray *files, GError **error)
{
    g_autoptr(GHashTable) ancestors = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *shown = rl_short_path(path);
    const bool listed = list(path, &(struct listing){shown, files, ancestors, 0}, error);
    g_ptr_array_sort(files, rl_by_text);
    return listed;
}

static void clear_candidate(void *candidate)
{
    g_free(((struct rl_candidate *)candidate)->path);
}

GArray *rl_candidates_new(void)
{
    GArray *candidates = g_array_new(false, false, sizeof(struct rl_candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    return candidates;
}

bool rl_is_called(const struct rl_candidate *candidate, const char *target)
{
    /* A program is often called after its source. */
    const bool drops_suffix = rl_language_of(target) != RL_NO_LANGUAGE &&
                              rl_language_of(candidate->name) == RL_NO_LANGUAGE;
    g_autofree char *name = drops_suffix ? rl_with_suffix(target, "") : g_strdup(target);
    g_autofree char *end = g_canonicalize_filename(name, "/");
    g_autofree char *whole = g_strconcat("/", candidate->name, NULL);
    g_autofree char *bare = rl_with_suffix(whole, "");
    return g_str_has_suffix(whole, end) || g_str_has_suffix(bare, end);
}

static const struct rl_candidate *only_one(const GArray *candidates, const char *target,
                                           bool with_mpi)
{
    const struct rl_candidate *found = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        const struct rl_candidate *candidate = &g_array_index(candidates, struct rl_candidate, i);
        if (g_strcmp0(candidate->name, target) == 0)
            return candidate;
    }
    for (guint i = 0; i < candidates->len; i++) {
        const struct rl_candidate *candidate = &g_array_index(candidates, struct rl_candidate, i);
        if ((target != NULL && !rl_is_called(candidate, target)) ||
            (with_mpi && !candidate->uses_mpi))
            continue;
        if (found != NULL)
            return NULL;
        found = candidate;
    }
    return found;
}

const struct rl_candidate *rl_choose_program(const struct rl_project *project,
                                             const GArray *candidates, GError **error)
{
    const struct rl_candidate *chosen = only_one(candidates, project->target, false);
    if (chosen == NULL && project->target == NULL)
        chosen = only_one(candidates, NULL, true);
    if (chosen != NULL)
        return chosen;
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < candidates->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               g_array_index(candidates, struct rl_candidate, i).name);
    if (project->target != NULL)
        return rl_fail_null(error, RL_EXIT_BAD_INPUT,
                            "--target %s does not name one of the programs of %s: %s",
                            project->target, project->path, names->len > 0 ? names->str : "none");
    return rl_fail_null(error, RL_EXIT_BAD_INPUT,
                        "%s has several programs: %s.\nChoose one with --target NAME, ahead of %s.",
                        project->path, names->str, project->path);
}
