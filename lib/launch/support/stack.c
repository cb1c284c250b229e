#include "support/stack.h"

#include "config.h"
#include "support/error.h"

#include <glob.h>
#include <sys/stat.h>

static const char *users_path = "";

bool rl_stack_is_conda(void)
{
    return *RL_STACK_PROGRAMS != '\0';
}

void rl_stack_enter(void)
{
    const char *path = g_getenv("PATH");
    users_path = g_intern_string(path != NULL ? path : "/usr/bin:/bin");
    g_autofree char *longer = g_strconcat(RL_STACK_PROGRAMS ":", users_path, NULL);
    if (rl_stack_is_conda())
        g_setenv("PATH", longer, true);
}

/* The first of a list of folders, such as PATH, that holds `name`. NULL if none does. */
static char *find_in(const char *list, const char *name)
{
    g_auto(GStrv) folders = g_strsplit(list != NULL ? list : "", ":", -1);
    for (char **folder = folders; *folder != NULL; folder++) {
        g_autofree char *path = g_build_filename(**folder != '\0' ? *folder : ".", name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *rl_users_program(const char *name)
{
    return find_in(users_path, name);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool refuse(GError **error, const char *name, const char *ours, const char *variable,
                   const char *theirs)
{
    return rl_fail(error, RL_EXIT_CANNOT_RUN,
                   "two stacks are mixed: ranklab was built with the %s in %s, but %s leads to "
                   "%s.\nUnload that stack, or build against it with `make STACK= clean all`.",
                   name, ours, variable, theirs);
}

/* libfabric is not here: its versions are made to stand in for each other. */
static const struct part {
    const char *name;
    const char *file;
    const char *folder; /* empty if ranklab was built without it */
} parts[] = {
    {"Open MPI", "libmpi.so.40", RL_MPI_FOLDER},
    {"UCX", "libucp.so.0", RL_UCP_FOLDER},
    {"UCC", "libucc.so.1", RL_UCC_FOLDER},
};

/* The loader looks in LD_LIBRARY_PATH first, and Open MPI takes its plug-ins from OPAL_PREFIX. */
bool rl_stack_is_unmixed(GError **error)
{
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        g_autofree char *theirs = find_in(g_getenv("LD_LIBRARY_PATH"), part->file);
        g_autofree char *ours = g_build_filename(part->folder, part->file, NULL);
        if (*part->folder != '\0' && theirs != NULL && !is_same_file(ours, theirs))
            return refuse(error, part->name, part->folder, "LD_LIBRARY_PATH", theirs);
    }
    const char *prefix = g_getenv("OPAL_PREFIX");
    const bool has_prefix = prefix != NULL && *prefix != '\0';
    if (RL_MPI_IS_UNPACKED && !has_prefix)
        return rl_fail(error, RL_EXIT_CANNOT_RUN,
                       "the Open MPI in %s works only once it is loaded: module load it, or run "
                       "HPC-X's hpcx_load, in this shell.",
                       RL_MPI_PREFIX);
    if (has_prefix && !is_same_file(prefix, RL_MPI_PREFIX))
        return refuse(error, "Open MPI", RL_MPI_PREFIX, "OPAL_PREFIX", prefix);
    return true;
}

static const char *runtime_beside(const char *archer)
{
    g_autofree char *folder = g_path_get_dirname(archer);
    g_autofree char *runtime = g_build_filename(folder, "libomp.so", NULL);
    return g_file_test(runtime, G_FILE_TEST_EXISTS) ? g_intern_string(runtime) : NULL;
}

/*
 * Debian has a folder for each release of LLVM, and any will do. conda-forge adds .bak to Archer's
 * name, so that it is not loaded unasked. setup.sh looks in the same places.
 */
struct rl_archer rl_find_archer(void)
{
    const char *folder = g_getenv("RANKLAB_ARCHER");
    if (folder == NULL)
        folder =
            rl_stack_is_conda() ? RL_STACK_PROGRAMS "/../tools/archer/lib" : "/usr/lib/llvm-*/lib";
    g_autofree char *pattern = g_build_filename(folder, "libarcher.so*", NULL);
    struct rl_archer found = {0};
    glob_t paths = {0};
    glob(pattern, 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        g_autofree char *tool = g_canonicalize_filename(paths.gl_pathv[i], NULL);
        if (runtime_beside(tool) != NULL)
            found = (struct rl_archer){runtime_beside(tool), g_intern_string(tool)};
    }
    globfree(&paths);
    return found;
}

const char *rl_make_command(void)
{
    return rl_stack_is_conda() ? "make STACK=conda" : "make";
}

const char *rl_install_command(const char *packages)
{
    g_autofree char *command = g_strconcat("sudo apt-get install ", packages, NULL);
    return rl_stack_is_conda() ? "make STACK=conda stack" : g_intern_string(command);
}

const char *rl_missing_program(const char *program, const char *package, const char *needed_for)
{
    g_autofree char *found = g_find_program_in_path(program);
    if (found != NULL)
        return NULL;
    g_autofree char *cure =
        g_strdup_printf("%s needs %s: %s", needed_for, package, rl_install_command(package));
    return g_intern_string(cure);
}
