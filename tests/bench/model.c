/* What a modelled machine costs in real time and memory. */
#include "base/clock.h"
#include "script.h"
#include "support/paths.h"

#include <math.h>
#include <sys/wait.h>

enum {
    MOST_SECONDS = 60,
    MOST_MEGABYTES = 4000
};

struct command {
    struct script_context context;
    const char *program;
};

/* `scale` builds it with the same optimisation, and with no sanitizers. */
static bool time_command(const struct command *command, const char *options, double *milliseconds,
                         GError **error)
{
    g_autofree char *script = g_strdup_printf(
        "\"$RANKLAB\" scale -n 16 %s \"$CHECKOUT\"/%s && echo done", options, command->program);
    return time_script(&command->context, script, "\ndone", milliseconds, error);
}

static bool time_modelled(void *command, double *milliseconds, GError **error)
{
    return time_command(command, "--machine infiniband", milliseconds, error);
}

static bool time_plain(void *command, double *milliseconds, GError **error)
{
    return time_command(command, "--repeats 1", milliseconds, error);
}

static bool compare_small_runs(struct bench *bench, GError **error)
{
    static const char *const programs[][2] = {
        {"pool, 16 ranks", "lib/programs/pool.c"},
        {"SRUMMA, 16 ranks", "lib/programs/matmul.c srumma 512"}};
    g_auto(GStrv) environment = script_environment(bench);
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        struct command command = {{.bench = bench, .environment = environment}, programs[i][1]};
        const struct comparison comparison = {programs[i][0], "a plain run", "ms",     5,
                                              time_modelled,  time_plain,    &command, false};
        if (!run_comparison(bench, &comparison, error))
            return false;
    }
    return true;
}

/* Of the whole system, so that page tables and files in /dev/shm count too. */
static double available_megabytes(void)
{
    static const char label[] = "MemAvailable:";
    g_autofree char *text = NULL;
    const char *line =
        g_file_get_contents("/proc/meminfo", &text, NULL, NULL) ? strstr(text, label) : NULL;
    return line != NULL ? g_ascii_strtod(line + strlen(label), NULL) * 1024 / 1e6 : NAN;
}

static bool measure_large_run(struct bench *bench, const char *name, const char *words,
                              GError **error)
{
    g_auto(GStrv) environment = script_environment(bench);
    g_autofree char *script =
        g_strdup_printf("\"$RANKLAB\" run -n 256 --machine infiniband \"$CHECKOUT\"/%s", words);
    const double before = available_megabytes();
    const uint64_t start = rl_now();
    GPid pid;
    if (!g_spawn_async(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, environment,
                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, &pid,
                       error))
        return false;
    int status;
    double least = before;
    for (; waitpid(pid, &status, WNOHANG) == 0; rl_sleep(50 * RL_MILLISECOND))
        least = fmin(least, available_megabytes());
    const double seconds = (double)(rl_now() - start) / RL_SECOND, used = before - least;
    if (status != 0)
        return rl_fail(error, RL_EXIT_FAILED, "`%s` failed", script);
    add_row(bench, (struct bench_row){name, "a minute", "s", seconds, MOST_SECONDS,
                                      MOST_SECONDS / seconds});
    add_row(bench, (struct bench_row){"  its memory", "4 GB", "MB", used, MOST_MEGABYTES,
                                      MOST_MEGABYTES / used});
    return true;
}

static bool compare_loops(struct bench *bench, GError **error)
{
    g_autofree char *script = rl_checkout_path("tests/model/loops.sh"), *output = NULL;
    g_autofree char *build = rl_build_path("."), *whole = g_canonicalize_filename(build, NULL);
    g_autofree char *tree = g_path_get_basename(whole);
    g_auto(GStrv) environment = g_environ_setenv(
        g_environ_setenv(g_get_environ(), "MACHINE", "infiniband", true), "BUILD", tree, true);
    int status;
    if (!g_spawn_sync(NULL, (char *[]){"bash", script, "--speed", NULL}, environment,
                      G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status, error))
        return false;
    if (status != 0)
        return rl_fail(error, RL_EXIT_FAILED, "%s failed", script);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(output), "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", 3);
        const double native = 1e3 * g_ascii_strtod(fields[1], NULL),
                     counted = 1e3 * g_ascii_strtod(fields[2], NULL);
        add_row(bench,
                (struct bench_row){fields[0], "native", "ms", counted, native, native / counted});
    }
    return true;
}

bool bench_model(struct bench *bench, GError **error)
{
    return compare_small_runs(bench, error) &&
           measure_large_run(bench, "pool, 256 ranks", "lib/programs/pool.c", error) &&
           measure_large_run(bench, "SRUMMA, 256 ranks", "lib/programs/matmul.c srumma 2048",
                             error) &&
           compare_loops(bench, error);
}
