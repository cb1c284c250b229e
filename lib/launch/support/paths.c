#include "support/paths.h"

#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

static const char *build_directory(void)
{
    static char *directory;
    if (directory == NULL) {
        g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
        directory = g_canonicalize_filename("../..", program);
    }
    return directory;
}

char *rl_build_path(const char *relative)
{
    return g_canonicalize_filename(relative, build_directory());
}

bool rl_is_installed(void)
{
    return g_str_has_suffix(build_directory(), "/lib/ranklab");
}

char *rl_cache_path(const char *name)
{
    if (!rl_is_installed() && access(build_directory(), W_OK) == 0)
        return g_build_filename(build_directory(), "cache", name, NULL);
    return g_build_filename(g_get_user_cache_dir(), "ranklab", name, NULL);
}

char *rl_checkout_path(const char *relative)
{
    g_autofree char *checkout = rl_build_path(rl_is_installed() ? "../../share/ranklab" : "..");
    return g_canonicalize_filename(relative, checkout);
}

char *rl_short_path(const char *path)
{
    g_autofree char *physical = realpath(".", NULL);
    g_autofree char *logical = g_get_current_dir();
    g_autofree char *absolute = g_canonicalize_filename(path, logical);
    const char *const bases[] = {logical, physical};
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++)
        if (bases[i] != NULL && g_str_has_prefix(absolute, bases[i]) &&
            absolute[strlen(bases[i])] == '/')
            return g_strdup(absolute + strlen(bases[i]) + 1);
    return g_steal_pointer(&absolute);
}

char *rl_with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    const size_t kept =
        dot != NULL && strchr(dot, '/') == NULL ? (size_t)(dot - path) : strlen(path);
    return g_strdup_printf("%.*s%s", (int)kept, path, suffix);
}

bool rl_folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
