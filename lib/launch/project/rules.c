/* Builds a folder by its own Makefile or CMakeLists.txt, in a copy, and finds the program. */
#include "project/folder.h"

#include "project/cmake_cache.h"
#include "sandbox/disk_space.h"
#include "sandbox/job.h"
#include "support/binary.h"
#include "support/paths.h"
#include "support/regex.h"
#include "support/source.h"
#include "support/stack.h"

#include <stdlib.h>

enum {
    BUILD_SECONDS = 600,
    BUILD_PROCESSES = 256
};

/* One try, in a fresh copy. */
typedef struct {
    const rl_scratch *scratch;
    char *folder; /* the user's, as a whole path */
    char *root;
    char *copy;
    char *tools;
    char **environment;
    GPtrArray *too_large;
    GString *log;
    bool failed;
    GArray *programs; /* struct rl_candidate */
} folder_build;

static void clear_folder_build(folder_build *build)
{
    char *texts[] = {build->folder, build->root, build->copy, build->tools};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(build->environment);
    g_ptr_array_unref(build->too_large);
    g_string_free(build->log, true);
    g_array_unref(build->programs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(folder_build, clear_folder_build)

enum rl_rules rl_rules_of(const char *folder)
{
    const bool has_cmake = rl_folder_has(folder, "CMakeLists.txt");
    /* After `cmake .` the Makefile is CMake's own, and names another machine's paths. */
    if (has_cmake && rl_folder_has(folder, "cmake_install.cmake"))
        return RL_CMAKE_RULES;
    if (rl_folder_has(folder, "Makefile") || rl_folder_has(folder, "makefile") ||
        rl_folder_has(folder, "GNUmakefile"))
        return RL_MAKE_RULES;
    return has_cmake ? RL_CMAKE_RULES : RL_NO_RULES;
}

/* What the rules echo is left out, so that the log holds only warnings and errors. */
static bool run_tool(folder_build *build, GStrvBuilder *tool, GError **error)
{
    g_auto(GStrv) words = g_strv_builder_end(tool);
    g_autoptr(GStrvBuilder) quiet = g_strv_builder_new();
    g_strv_builder_add_many(quiet, "sh", "-c", "exec \"$@\" >/dev/null", "sh", NULL);
    g_strv_builder_addv(quiet, (const char *const *)words);
    g_auto(GStrv) command = g_strv_builder_end(quiet);
    g_autofree char *log = g_build_filename(build->scratch->files, "build.log", NULL);
    const struct rl_job_spec job = {.command = command,
                                    .environment = build->environment,
                                    .log = log,
                                    .private_network = true,
                                    .seconds = BUILD_SECONDS,
                                    .memory = rl_half_of_memory(),
                                    .processes = BUILD_PROCESSES,
                                    .folder = build->copy};
    struct rl_job_outcome outcome;
    if (!rl_job_run(&job, &outcome, error))
        return false;
    build->failed = outcome.end != RL_JOB_EXITED || outcome.wait_status != 0;
    g_autofree char *said = rl_job_log(log, RL_BUILD_LOG_BYTES);
    g_string_assign(build->log, said);
    if (outcome.end != RL_JOB_EXITED)
        g_string_printf(build->log,
                        "error: %s went past its limit of %d seconds, %d processes or half of the "
                        "memory\n",
                        words[0], BUILD_SECONDS, BUILD_PROCESSES);
    /* Where one of our compilers could not work, the build is not to blame. */
    g_autoptr(GMatchInfo) fault =
        rl_first_match("^ranklab: (.*)\\n.*\\*\\*\\* .* Error 3$", said, G_REGEX_MULTILINE);
    g_autofree char *why = fault != NULL ? g_match_info_fetch(fault, 1) : NULL;
    if (why != NULL)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "%s", why);
    return !build->failed ||
           (rl_has_disk_space(build->scratch, error) && rl_has_disk_quota(build->scratch, error));
}

/* It goes on past an error, since the wanted program may not be the one that is broken. */
static bool run_make(folder_build *build, const char *folder, int jobs, const char *goal,
                     GError **error)
{
    g_autofree char *tools = rl_replace("[ \\\\'\"]", build->tools, "\\\\\\0", 0);
    g_autofree char *shell = g_strconcat("SHELL=", tools, "/recipe", NULL);
    g_autofree char *at_once = g_strdup_printf("--jobs=%d", jobs);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "make", "--keep-going", at_once, "-C", folder, shell, "--",
                            goal, NULL);
    return run_tool(build, command, error);
}

static bool run_cmake(const struct rl_project *project, folder_build *build, const char *goal,
                      GError **error)
{
    g_autofree char *toolchain = rl_checkout_path("lib/launch/project/cmake/toolchain.cmake");
    g_autofree char *option = g_strconcat("-DCMAKE_TOOLCHAIN_FILE=", toolchain, NULL);
    build->environment = g_environ_setenv(build->environment, "RANKLAB_TOOLS", build->tools, true);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "cmake", "-S", ".", "-B", RL_CMAKE_FOLDER, "-G",
                            "Unix Makefiles", "-Wno-dev", option, NULL);
    g_autofree char *scratch = g_path_get_dirname(build->root);
    const struct rl_cmake_build place = {project, build->copy, scratch};
    g_autofree char *entry = rl_cmake_cache_restore(&place);
    if (!run_tool(build, command, error) ||
        (!build->failed &&
         !run_make(build, RL_CMAKE_FOLDER, (int)g_get_num_processors(), goal, error)))
        return false;
    /* An error in a source is no fault of what CMake found. */
    if (!build->failed || rl_matches("\\.\\w+:\\d+:\\d+: error: ", build->log->str, 0))
        rl_cmake_cache_keep(&place, entry);
    return true;
}

static const char *name_in_copy(const folder_build *build, const char *path)
{
    if (!g_str_has_prefix(path, build->copy) || path[strlen(build->copy)] != '/')
        return strrchr(path, '/') + 1;
    const char *name = path + strlen(build->copy) + 1;
    return g_str_has_prefix(name, RL_CMAKE_FOLDER "/") ? name + strlen(RL_CMAKE_FOLDER "/") : name;
}

/* No program was copied, so each one here is new. One that was also copied to bin/ counts once. */
static void find_programs(folder_build *build)
{
    g_autoptr(GPtrArray) files = rl_files_under(build->root, "");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(build->root, files->pdata[i], NULL), *bytes = NULL;
        size_t length;
        if (strstr(path, "/CMakeFiles/") != NULL || !rl_is_executable(path) ||
            !g_file_get_contents(path, &bytes, &length, NULL))
            continue;
        g_autofree char *digest =
            g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, length);
        if (!g_hash_table_add(seen, g_strconcat(digest, strrchr(path, '/'), NULL)))
            continue;
        const struct rl_candidate program = {path, name_in_copy(build, path),
                                             rl_imports(path, RL_MPI_NAMES)};
        g_array_append_val(build->programs, program);
        path = NULL;
    }
}

static char **shared_libraries_of(const folder_build *build)
{
    g_autoptr(GPtrArray) files = rl_files_under(build->root, "");
    g_autoptr(GStrvBuilder) libraries = g_strv_builder_new();
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(build->root, files->pdata[i], NULL);
        if (rl_matches("\\.so(\\.\\d+)*$", path, 0))
            g_strv_builder_add(libraries, path);
    }
    return g_strv_builder_end(libraries);
}

static folder_build begin_build(const struct rl_project *project, const rl_scratch *scratch,
                                const char *name)
{
    /* make knows its folder by the path with no links. */
    g_autofree char *files = realpath(scratch->files, NULL);
    folder_build build = {.scratch = scratch,
                          .folder = realpath(project->path, NULL),
                          .root = g_build_filename(files, name, NULL),
                          .tools = g_build_filename(files, "tools", NULL),
                          .too_large = g_ptr_array_new_with_free_func(g_free),
                          .log = g_string_new(""),
                          .programs = rl_candidates_new()};
    build.copy = g_strconcat(build.root, build.folder, NULL);
    return build;
}

/* `goal` is NULL for the rules' own default. */
static bool build_goal(const struct rl_project *project, const char *goal, folder_build *build,
                       GError **error)
{
    if (!rl_has_disk_space(build->scratch, error) ||
        !rl_copy_folder(build->folder, build->root, build->too_large, error) ||
        (build->environment = rl_install_stand_ins(project, build->folder, build->root,
                                                   build->tools, error)) == NULL)
        return false;
    /* One job at a time, as when `make` is typed: few Makefiles are written for more. */
    const bool ran = rl_rules_of(project->path) == RL_CMAKE_RULES
                         ? run_cmake(project, build, goal, error)
                         : run_make(build, ".", 1, goal, error);
    if (ran)
        find_programs(build);
    return ran;
}

/* In the user's own paths, and with the errors of make and CMake in the form of a compiler's. */
static struct rl_compiled result_of(const folder_build *build, bool succeeded)
{
    GString *log = g_string_new(build->log->str);
    rl_replace_in_lines(log, "^([^/:\\s][^:]*:\\d+): \\*\\*\\* (.*?)\\.(  Stop\\.)?$",
                        "\001/\\1: error: \\2");
    rl_replace_in_lines(log, "^CMake Error at ([^/:][^:]*:\\d+) .*\\n +", "\001/\\1: error: ");
    rl_replace_in_lines(
        log, "^make(\\[\\d+\\])?: (\\*\\*\\* \\[.*\\] Error [12]|Target .* not remade .*)\\n", "");
    g_string_replace(log, "\001", build->folder, 0);
    g_string_replace(log, build->root, "", 0);
    for (guint i = 0; !succeeded && i < build->too_large->len; i++)
        if (strstr(build->log->str, build->too_large->pdata[i]) != NULL)
            g_string_append_printf(log,
                                   "%s is over %d MiB and no source, so the build's copy of the "
                                   "folder does not have it.\n",
                                   (char *)build->too_large->pdata[i], RL_MAX_SOURCE_BYTES >> 20);
    return (struct rl_compiled){succeeded, g_string_free(log, false)};
}

static bool has_target(const folder_build *build, const char *target)
{
    for (guint i = 0; i < build->programs->len; i++)
        if (rl_is_called(&g_array_index(build->programs, struct rl_candidate, i), target))
            return true;
    return false;
}

static char *advice_on_others(const folder_build *build)
{
    const struct rl_candidate *best = NULL;
    for (guint i = 0; i < build->programs->len; i++)
        if (best == NULL || !best->uses_mpi)
            best = &g_array_index(build->programs, struct rl_candidate, i);
    if (best == NULL)
        return NULL;
    return g_strdup_printf("This is in one of several things that the folder builds. %s did build, "
                           "and `--target %s` runs it.",
                           best->name, best->name);
}

static bool conclude(const struct rl_project *project, const folder_build *build,
                     struct rl_compiled *result, struct rl_program *program, GError **error)
{
    const bool is_there = project->target != NULL && has_target(build, project->target);
    if (build->failed && !is_there) {
        *result = result_of(build, false);
        program->advice = advice_on_others(build);
        return true;
    }
    if (build->programs->len == 0 && project->target == NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "the rules in %s leave no program. Name the one that does with --target "
                       "NAME, ahead of %s.",
                       project->path, project->path);
    const struct rl_candidate *chosen = rl_choose_program(project, build->programs, error);
    if (chosen == NULL)
        return false;
    *program = (struct rl_program){.path = g_strdup(chosen->path),
                                   .libraries = shared_libraries_of(build)};
    *result = build->failed ? (struct rl_compiled){true, g_strdup("")} : result_of(build, true);
    return true;
}

static bool may_build(const struct rl_project *project, GError **error)
{
    if (project->companions != NULL || project->headers != NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "%s has rules of its own, which --with and --headers cannot add to",
                       project->path);
    if (rl_sandbox_is_on())
        return rl_fail(error, RL_EXIT_CANNOT_RUN,
                       "the grader's sandbox runs no Makefile and no CMake; name a source file");
    const char *missing = rl_missing_program("make", "make", project->path);
    if (missing == NULL && rl_rules_of(project->path) == RL_CMAKE_RULES)
        missing = rl_missing_program("cmake", "cmake", project->path);
    return missing == NULL || rl_fail(error, RL_EXIT_CANNOT_RUN, "%s", missing);
}

/*
 * --target is first taken for a program of the default goal. Asked for by name, make might build
 * it by a rule of its own, without the author's flags.
 */
bool rl_build_by_rules(const struct rl_project *project, const rl_scratch *scratch,
                       struct rl_compiled *result, struct rl_program *program, GError **error)
{
    g_auto(folder_build) usual = begin_build(project, scratch, "copy");
    if (!may_build(project, error) || !build_goal(project, NULL, &usual, error))
        return false;
    if (project->target == NULL || has_target(&usual, project->target))
        return conclude(project, &usual, result, program, error);

    g_auto(folder_build) named = begin_build(project, scratch, "copy-for-target");
    if (!build_goal(project, project->target, &named, error))
        return false;
    g_autofree char *unknown = g_strdup_printf("No rule to make target '%s'.", project->target);
    if (strstr(named.log->str, unknown) != NULL || (!named.failed && named.programs->len == 0))
        return conclude(project, &usual, result, program, error);
    /* A goal such as `debug` or `mpi` is not the name of what it makes. */
    struct rl_project by_goal = *project;
    if (!has_target(&named, project->target) && named.programs->len > 0)
        by_goal.target = NULL;
    return conclude(&by_goal, &named, result, program, error);
}
