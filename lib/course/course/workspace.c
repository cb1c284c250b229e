/* Which folder's labs are meant. */
#include "course/policy.h"
#include "support/paths.h"

#include <stdlib.h>

static char *chosen;

bool rl_is_workspace(const char *folder)
{
    return rl_folder_has(folder, RL_HANDOUT_FILE) ||
           (rl_folder_has(folder, RL_POLICY_FILE) && rl_folder_has(folder, "labs/"));
}

static char *find_root(void)
{
    const char *named = g_getenv("RANKLAB_WORKSPACE");
    if (named != NULL && *named != '\0')
        return g_canonicalize_filename(named, NULL);
    char *checkout = rl_checkout_path(".");
    g_autofree char *folder = realpath(".", NULL);
    /* A checkout that lies inside somebody's course is still a course of its own. */
    while (folder != NULL && strcmp(folder, checkout) != 0) {
        if (rl_is_workspace(folder)) {
            g_free(checkout);
            return g_steal_pointer(&folder);
        }
        g_autofree char *child = folder;
        folder = strcmp(child, "/") != 0 ? g_path_get_dirname(child) : NULL;
    }
    return checkout;
}

static char *present_root(void)
{
    return chosen != NULL ? g_strdup(chosen) : find_root();
}

static bool is_installed_course(const char *root)
{
    g_autofree char *ours = rl_checkout_path(".");
    return rl_is_installed() && strcmp(root, ours) == 0;
}

void rl_workspace_choose(const char *folder)
{
    g_free(chosen);
    chosen = g_canonicalize_filename(folder, NULL);
}

char *rl_workspace_path(const char *first, ...)
{
    va_list parts;
    va_start(parts, first);
    g_autofree char *relative = g_build_filename_valist(first, &parts);
    va_end(parts);
    g_autofree char *root = present_root();
    /* Outside any workspace, `run --tui` still needs a place for its trace. */
    const bool is_homeless = strcmp(first, ".ranklab") == 0 && is_installed_course(root);
    g_autofree char *path =
        is_homeless ? rl_cache_path(relative + 1) : g_build_filename(root, relative, NULL);
    return rl_short_path(path);
}

bool rl_workspace_is_own(GError **error)
{
    g_autofree char *root = present_root();
    return !is_installed_course(root) ||
           rl_fail(error, RL_EXIT_BAD_INPUT,
                   "this folder is in no workspace. Go to yours, or make one: ranklab init DIR");
}

bool rl_check_installed_solutions(GError **error)
{
    g_autofree char *root = present_root();
    return !is_installed_course(root) || rl_folder_has(root, "solutions/") ||
           rl_fail(
               error, RL_EXIT_BAD_INPUT,
               "this ranklab was installed without its solutions. An instructor gets them from a "
               "clone of ranklab: `ranklab init --instructor DIR --from CLONE`, or in a course, "
               "`ranklab update --from CLONE`. On a machine with no students, `make install "
               "SOLUTIONS=1` will do too");
}

bool rl_is_handout(void)
{
    g_autofree char *root = rl_workspace_path(".", NULL);
    return rl_folder_has(root, RL_HANDOUT_FILE);
}
