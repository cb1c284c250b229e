#include "project/cmake_cache.h"

#include "compile/cache.h"
#include "project/folder.h"
#include "ranks/plan.h"
#include "support/regex.h"

#define ENTRY_TYPE "a(ayay)" /* names and texts */
#define SCRATCH_MARK "<scratch>"
#define KEPT_FILES "^(CMakeCache\\.txt|CMakeFiles/[\\d.]+/CMake\\w+\\.cmake)$"

static char *read_lasting(const char *folder, const char *name, const char *scratch)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    return rl_substitute(g_file_get_contents(path, &text, NULL, NULL) ? text : "", scratch,
                         SCRATCH_MARK);
}

static char *entry_for(const struct rl_cmake_build *build)
{
    g_autoptr(GString) key = g_string_new("");
    g_autofree char *copy = rl_substitute(build->copy, build->scratch, SCRATCH_MARK);
    g_string_printf(key, "cmake\n%s\n%s\n%d\n", rl_build_identity(), copy,
                    rl_objects_of(build->project));
    for (char **option = build->project->options; option != NULL && *option != NULL; option++)
        g_string_append_printf(key, "%s\n", *option);
    for (char **variable = environ; *variable != NULL; variable++)
        if (rl_matches("^(\\w*(PATH|FLAGS|_ROOT|_DIR|_HOME)|CMAKE_\\w+)=", *variable, 0))
            g_string_append_printf(key, "%s\n", *variable);
    g_autoptr(GPtrArray) files = rl_files_under(build->copy, "");
    for (guint i = 0; i < files->len; i++) {
        if (!rl_matches("CMakeLists\\.txt$|\\.cmake$", files->pdata[i], 0))
            continue;
        g_autofree char *text = read_lasting(build->copy, files->pdata[i], build->scratch);
        g_string_append(key, text);
    }
    return rl_cache_entry(key->str);
}

char *rl_cmake_cache_restore(const struct rl_cmake_build *build)
{
    char *path = entry_for(build);
    g_autoptr(GVariant) entry = rl_cache_read(path, ENTRY_TYPE);
    remove(path);
    for (size_t i = 0; entry != NULL && i < g_variant_n_children(entry); i++) {
        const char *name, *lasting;
        g_variant_get_child(entry, i, "(^&ay^&ay)", &name, &lasting);
        g_autofree char *file = g_build_filename(build->copy, RL_CMAKE_FOLDER, name, NULL);
        g_autofree char *parent = g_path_get_dirname(file);
        g_autofree char *text = rl_substitute(lasting, SCRATCH_MARK, build->scratch);
        if (rl_matches(KEPT_FILES, name, 0) && g_mkdir_with_parents(parent, 0700) == 0)
            g_file_set_contents(file, text, -1, NULL);
    }
    return path;
}

void rl_cmake_cache_keep(const struct rl_cmake_build *build, const char *entry)
{
    g_autofree char *folder = g_build_filename(build->copy, RL_CMAKE_FOLDER, NULL);
    g_autoptr(GPtrArray) files = rl_files_under(folder, "");
    g_autoptr(GVariantBuilder) kept = g_variant_builder_new(G_VARIANT_TYPE(ENTRY_TYPE));
    for (guint i = 0; i < files->len; i++) {
        if (!rl_matches(KEPT_FILES, files->pdata[i], 0))
            continue;
        g_autofree char *text = read_lasting(folder, files->pdata[i], build->scratch);
        g_variant_builder_add(kept, "(^ay^ay)", files->pdata[i], text);
    }
    rl_cache_write(entry, g_variant_builder_end(kept));
}
