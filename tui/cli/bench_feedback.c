/* How long a student waits for `make lab-1`, beside compiling and running a hello by hand. */
#include "base/clock.h"
#include "cli/bench.h"
#include "config.h"
#include "course/course.h"
#include "launch/paths.h"

enum {
    PAIRS = 11
};

struct desk {
    const struct bench *bench;
    char **environment;
    char *deadlock_program;
};

/* Runs a shell script in a private network, and requires `expected` in what it prints. */
static bool time_script(const struct desk *desk, const char *script, const char *expected,
                        double *milliseconds, GError **error)
{
    g_autofree char *log = g_build_filename(desk->bench->scratch->files, "script.log", NULL);
    g_autofree char *timed = g_strdup_printf(
        "start=$(date +%%s%%N); %s; echo took: $(($(date +%%s%%N) - start))", script);
    const struct rl_job_spec job = {.command = (char *[]){"sh", "-c", timed, NULL},
                                    .environment = desk->environment,
                                    .log = log,
                                    .private_network = true,
                                    .seconds = 120,
                                    .memory = 4096 * RL_MEBIBYTE,
                                    .processes = RL_SPARE_PROCESSES};
    struct rl_job_outcome outcome;
    g_autofree char *output = NULL;
    if (!rl_job_run(&job, &outcome, error) || !g_file_get_contents(log, &output, NULL, error))
        return false;
    const char *took = g_strrstr(output, "took:");
    if (took == NULL || strstr(output, expected) == NULL)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "`%s` did not print \"%s\":\n%s", script,
                       expected, output);
    *milliseconds = g_ascii_strtod(took + strlen("took:"), NULL) / RL_MILLISECOND;
    return true;
}

#define RING "\"$RANKLAB_WORKSPACE\"/labs/01-*/4-ring.c"
#define EDIT "echo \"/* $start */\" | tee -a " RING "; "
#define MAKE "make -C \"$CHECKOUT\" lab-1"

static bool by_hand(void *desk, double *value, GError **error)
{
    return time_script(desk,
                       "cd \"$RANKLAB_WORKSPACE\" && " RL_MPICC
                       " \"$CHECKOUT\"/lib/programs/hello.c -o hello && " RL_MPIRUN
                       " --allow-run-as-root --oversubscribe -np 4 ./hello",
                       "hello from 3", value, error);
}

static bool edit_to_deadlock(void *desk, double *value, GError **error)
{
    return time_script(desk, EDIT MAKE, "deadlock (4 ranks", value, error);
}

static bool edit_to_pass(void *desk, double *value, GError **error)
{
    return time_script(desk, EDIT MAKE, "Lab 1 is complete", value, error);
}

static bool unchanged(void *desk, double *value, GError **error)
{
    return time_script(desk, MAKE, "Lab 1 is complete", value, error);
}

/* Without --strict, which is the slower case: a send that might be buffered is given time. */
static bool time_to_report(void *context, double *value, GError **error)
{
    const struct desk *desk = context;
    const struct rl_launch launch = {.command = (char *[]){desk->deadlock_program, NULL},
                                     .ranks = 4};
    double formed;
    if (!launch_for_number(desk->bench, launch, "formed:", &formed, error))
        return false;
    *value = ((double)rl_now() - formed) / RL_MILLISECOND;
    return true;
}

static bool one_second(void *context, double *value, GError **error)
{
    (void)context, (void)error;
    *value = 1000;
    return true;
}

static char **desk_environment(const struct bench *bench)
{
    g_autofree char *checkout = rl_checkout_path(".");
    g_autofree char *relative = rl_workspace_path(".", NULL);
    g_autofree char *course = g_canonicalize_filename(relative, NULL);
    g_autofree char *workspace = g_build_filename(bench->scratch->files, "workspace", NULL);
    char **environment =
        g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "MAKEFLAGS"), "MAKELEVEL");
    environment = g_environ_setenv(environment, "CHECKOUT", checkout, true);
    environment = g_environ_setenv(environment, "COURSE", course, true);
    return g_environ_setenv(environment, "RANKLAB_WORKSPACE", workspace, true);
}

#define SOLVE "cp \"$COURSE\"/solutions/01-*/*.c \"$RANKLAB_WORKSPACE\"/labs/01-*/"
#define SET_UP                                                             \
    "mkdir -p \"$RANKLAB_WORKSPACE\"/labs && cp -R \"$COURSE\"/labs/01-* " \
    "\"$RANKLAB_WORKSPACE\"/labs && " SOLVE                                \
    " && cp \"$COURSE\"/labs/01-*/.starters/4-ring.c " RING " && " MAKE

bool bench_feedback(struct bench *bench, GError **error)
{
    g_auto(GStrv) environment = desk_environment(bench);
    g_autofree char *program = build_bench_program(bench, "deadlock", error);
    struct desk desk = {bench, environment, program};
    const char *peer = "mpicc + mpirun -np 4";
    double unused;
    return program != NULL && time_script(&desk, SET_UP, "deadlock (4 ranks", &unused, error) &&
           hold_contest(bench,
                        &(struct contest){"deadlock", peer, "ms", PAIRS, edit_to_deadlock, by_hand,
                                          &desk, false},
                        error) &&
           time_script(&desk, SOLVE " && " MAKE, "Lab 1 is complete", &unused, error) &&
           hold_contest(
               bench,
               &(struct contest){"passing", peer, "ms", PAIRS, edit_to_pass, by_hand, &desk, false},
               error) &&
           hold_contest(
               bench,
               &(struct contest){"unchanged", peer, "ms", PAIRS, unchanged, by_hand, &desk, false},
               error) &&
           hold_contest(bench,
                        &(struct contest){"deadlock to report", "a limit of one second", "ms", 5,
                                          time_to_report, one_second, &desk, false},
                        error);
}
