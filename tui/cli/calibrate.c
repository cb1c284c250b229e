/* ranklab calibrate: measures real hosts, and writes their machine file. */
#include "cli/program.h"
#include "export/output.h"
#include "machines/calibration.h"
#include "support/paths.h"
#include "support/source.h"
#include "text/report.h"

#include <errno.h>

#define PROGRAM "lib/programs/calibrate"
#define DEFAULT_SECONDS "300"

struct printed {
    GString *by_rank[RL_MAX_RANKS];
};

static void keep_output(void *context, int rank, enum rl_stream stream, const char *bytes,
                        size_t length)
{
    GString **text = &((struct printed *)context)->by_rank[rank];
    if (stream == RL_STDERR) {
        g_autofree char *complaint = g_strndup(bytes, length);
        say(PLAIN, "%s", complaint);
        return;
    }
    *text = g_string_append_len(*text != NULL ? *text : g_string_new(""), bytes, (gssize)length);
}

static char *join_output(struct printed *printed)
{
    GString *all = g_string_new("");
    for (int rank = 0; rank < RL_MAX_RANKS; rank++) {
        g_autoptr(GString) text = printed->by_rank[rank];
        if (text != NULL)
            g_string_append(all, text->str);
    }
    return g_string_free(all, false);
}

/* Dealt round the hosts, one rank more than there are hosts gives a pair on one of them too. */
static struct rl_host_count choose_ranks(rl_hosts *hosts, struct rl_launch *launch)
{
    struct rl_host_count count = {.nodes = 1};
    if (hosts != NULL && hosts->text != NULL) {
        g_autofree char *whole = hosts->text;
        count = rl_count_hosts(whole, &hosts->text);
        launch->ranks = MIN(count.nodes, 2) + 1;
    } else {
        const char *allocated = hosts != NULL ? g_getenv("SLURM_JOB_NUM_NODES") : NULL;
        const gint64 nodes = allocated != NULL ? g_ascii_strtoll(allocated, NULL, 10) : 1;
        count.nodes = (int)CLAMP(nodes, 1, RL_MAX_NODES);
        launch->ranks = MIN(count.nodes + 1, RL_MAX_RANKS);
    }
    if (hosts != NULL)
        hosts->spreads = true;
    return count;
}

/* What the program printed, or NULL. */
static char *measure(struct rl_launch launch, GError **error)
{
    g_autofree char *source = rl_checkout_path(PROGRAM);
    g_autoptr(rl_pipeline) pipeline = rl_pipeline_new(error);
    launch.command = (char *[]){source, NULL};
    if (pipeline == NULL ||
        !prepare_program(&launch, &(build_options){0}, TO_TIME, pipeline, error))
        return NULL;
    struct printed printed = {{NULL}};
    launch.observer = (struct rl_observer){
        .output = keep_output, .sampled = rl_stop_when_failed, .context = &printed};
    show_activity("Measuring");
    const bool has_verdict =
        pipeline->program == NULL ||
        rl_pipeline_run(pipeline, &launch, &(struct rl_pipeline_hooks){0}, error);
    clear_activity();
    g_autofree char *measurements = join_output(&printed);
    if (!has_verdict)
        return NULL;
    if (!rl_findings_have_error(pipeline->findings))
        return g_steal_pointer(&measurements);
    show_finding(pipeline->findings->pdata[0], NULL);
    return rl_fail_null(error, RL_EXIT_CANNOT_RUN, "the measuring failed, so no file was written");
}

/* Any other .ini file counts as somebody's work, and is never replaced. */
static bool is_earlier_result(const char *path)
{
    g_autofree char *text = is_work(path) ? rl_read_text(path, NULL) : NULL;
    return text != NULL && g_str_has_prefix(text, RL_CALIBRATED_MARK);
}

static bool write_machine(const char *path, const char *text, GError **error)
{
    if (is_earlier_result(path))
        return g_file_set_contents(path, text, -1, error);
    FILE *file = open_report(path, error);
    if (file == NULL)
        return false;
    const bool is_written = fputs(text, file) >= 0;
    return (fclose(file) == 0 && is_written) ||
           rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot write %s: %s", path, g_strerror(errno));
}

enum rl_exit command_calibrate(struct invocation *call, GError **error)
{
    g_autofree char *hostfile = NULL, *path = NULL;
    g_auto(limit_options) limits = {0};
    const GOptionEntry options[] = {
        TEXT_OPTION("hostfile", 0, &hostfile, "FILE", "measure these hosts, listed as for mpirun"),
        TEXT_OPTION("output", 'o', &path, "FILE", "the machine file to write"),
        TEXT_OPTION("timeout", 0, &limits.seconds, "SECONDS",
                    "stop after this long (" DEFAULT_SECONDS ")"),
        {0}};
    if (!parse_options(call, options, error))
        return RL_EXIT_BAD_INPUT;
    if (path == NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "usage: ranklab calibrate [--hostfile FILE] -o FILE");
    if (is_same_file(path, hostfile))
        return rl_fail(error, RL_EXIT_BAD_INPUT, "will not overwrite the hostfile %s", path);
    if (limits.seconds == NULL)
        limits.seconds = g_strdup(DEFAULT_SECONDS);
    g_autoptr(rl_hosts) hosts = NULL;
    struct rl_launch launch = {.without_probe = true};
    if (!(is_earlier_result(path) || can_write_report(path, error)) ||
        !parse_limits(&limits, &launch, error) || !rl_hosts_choose(hostfile, &hosts, error))
        return RL_EXIT_BAD_INPUT;
    launch.hosts = hosts;
    const struct rl_host_count count = choose_ranks(hosts, &launch);
    g_autofree char *measurements = measure(launch, error);
    g_autofree char *text =
        measurements != NULL ? rl_calibrated_file(measurements, count, error) : NULL;
    if (text == NULL || !write_machine(path, text, error))
        return RL_EXIT_CANNOT_RUN;
    say(PLAIN, "Wrote %s, which says what was measured. Use it as --machine %s.\n", path, path);
    if (strstr(measurements, "network ") == NULL)
        say_wrapped(CAUTION, 0,
                    "The network was not measured, since there was only one host. "
                    "Give --hostfile two or more.");
    return RL_EXIT_PASSED;
}
