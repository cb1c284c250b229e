/* ranklab scale: its arguments, and the order of its runs. */
#include "cli/scale.h"

#include "cli/program.h"
#include "export/json.h"
#include "support/binary.h"
#include "text/report.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_REPEATS = 3
};

struct sheet {
    char *path; /* NULL if it is not wanted */
    FILE *file;
    void (*write)(const struct scaling *scaling, FILE *out);
};

struct scale_job {
    struct scaling scaling;
    struct rl_launch launch;
    rl_hosts *hosts;
    build_options build;
    uint64_t repeats;
    struct sheet csv;
    struct sheet svg;
};

static bool parse_counts(const char *list, struct scaling *scaling, GError **error)
{
    bool wanted[RL_MAX_RANKS + 1] = {false};
    g_auto(GStrv) words = g_strsplit(*list != '\0' ? list : ",", ",", -1);
    for (char **word = words; *word != NULL; word++) {
        uint64_t ranks;
        if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, 1, RL_MAX_RANKS, &ranks, NULL))
            return rl_fail(error, RL_EXIT_BAD_INPUT,
                           "-n needs rank counts from 1 to %d with only commas between them, such "
                           "as 1,2,4, not \"%s\"",
                           RL_MAX_RANKS, list);
        if (wanted[ranks])
            return rl_fail(error, RL_EXIT_BAD_INPUT,
                           "-n lists %d twice; --repeats says how often each count is run",
                           (int)ranks);
        wanted[ranks] = true;
    }
    for (int ranks = 1; ranks <= RL_MAX_RANKS; ranks++)
        if (wanted[ranks])
            scaling->rows[scaling->count++].ranks = ranks;
    return true;
}

static void choose_counts(struct scaling *scaling)
{
    const int most = CLAMP(scaling->cores / scaling->threads, 2, RL_MAX_RANKS);
    for (int ranks = 1; ranks < most; ranks *= 2)
        scaling->rows[scaling->count++].ranks = ranks;
    scaling->rows[scaling->count++].ranks = most;
}

/* Left to itself, OpenMP would give the one rank of the first run every core. */
static int settle_threads(void)
{
    const char *chosen = g_getenv("OMP_NUM_THREADS");
    const gint64 threads = chosen != NULL ? g_ascii_strtoll(chosen, NULL, 10) : 0;
    if (threads < 1)
        g_setenv("OMP_NUM_THREADS", "1", true);
    return (int)CLAMP(threads, 1, G_MAXINT / RL_MAX_RANKS);
}

static bool read_arguments(struct invocation *call, struct scale_job *job, GError **error)
{
    g_autofree char *list = NULL, *repeats = NULL, *hostfile = NULL;
    g_auto(limit_options) limits = {0};
    const GOptionEntry options[] = {
        TEXT_OPTION("ranks", 'n', &list, "LIST", "the rank counts (1,2,4 and on, up to the cores)"),
        HOSTFILE_OPTION(&hostfile),
        TEXT_OPTION("repeats", 0, &repeats, "N", "runs of each count, for a median (3)"),
        TEXT_OPTION("csv", 0, &job->csv.path, "FILE", "write the table; - for standard output"),
        TEXT_OPTION("svg", 0, &job->svg.path, "FILE", "write the plot; - for standard output"),
        TEXT_OPTION("timeout", 0, &limits.seconds, "SECONDS",
                    "stop any one run after this long (60)"),
        MEMORY_OPTION(&limits.memory),
        {0}};
    if (!parse_program_options(call, options, &job->build, error) ||
        !rl_hosts_choose(hostfile, &job->hosts, error))
        return false;
    job->launch.hosts = job->hosts;
    job->repeats = DEFAULT_REPEATS;
    job->scaling.cores = count_cores();
    job->scaling.threads = settle_threads();
    if (list == NULL)
        choose_counts(&job->scaling);
    return (list == NULL || parse_counts(list, &job->scaling, error)) &&
           parse_number("--repeats", repeats, 1, MOST_REPEATS, &job->repeats, error) &&
           parse_limits(&limits, &job->launch, error);
}

static bool same_file(const char *first, const char *second)
{
    if (first == NULL || second == NULL)
        return false;
    struct stat a, b;
    if (stat(first, &a) == 0 && stat(second, &b) == 0)
        return a.st_dev == b.st_dev && a.st_ino == b.st_ino && S_ISREG(a.st_mode);
    g_autofree char *one = g_canonicalize_filename(first, NULL);
    g_autofree char *other = g_canonicalize_filename(second, NULL);
    return strcmp(one, other) == 0;
}

/* A bad path is found before the runs, but an older file is not touched until after them. */
static bool prepare_sheet(struct sheet *sheet, const char *program, GError **error)
{
    if (sheet->path == NULL)
        return true;
    if (strcmp(sheet->path, "-") == 0)
        return open_json(sheet->path, &sheet->file, error);
    if (same_file(sheet->path, program) || is_work(sheet->path))
        return rl_fail(error, RL_EXIT_BAD_INPUT, "will not overwrite %s with a report",
                       sheet->path);
    if (g_file_test(sheet->path, G_FILE_TEST_IS_DIR))
        return rl_fail(error, RL_EXIT_BAD_INPUT, "cannot write %s: it is a folder", sheet->path);
    g_autofree char *folder = g_path_get_dirname(sheet->path);
    return access(sheet->path, W_OK) == 0 ||
           (errno == ENOENT && *sheet->path != '\0' && access(folder, W_OK) == 0) ||
           rl_fail(error, RL_EXIT_BAD_INPUT, "cannot write %s: %s", sheet->path, g_strerror(errno));
}

static bool write_sheet(struct sheet *sheet, const struct scaling *scaling, GError **error)
{
    if (sheet->path == NULL)
        return true;
    if (sheet->file == NULL && (sheet->file = open_report(sheet->path, error)) == NULL)
        return false;
    sheet->write(scaling, sheet->file);
    const bool failed = ferror(sheet->file);
    return (fclose(sheet->file) == 0 && !failed) ||
           rl_fail(error, RL_EXIT_CANNOT_RUN, "cannot write %s: %s", sheet->path,
                   g_strerror(errno));
}

static bool refuse_gpu(const char *name, GError **error)
{
    return rl_fail(error, RL_EXIT_BAD_INPUT,
                   "%s would run on the GPU simulator, whose times say nothing of a GPU", name);
}

static bool can_be_timed(const char *name, const char *program, GError **error)
{
    if (rl_imports(program, "__cudaRegisterFatBinary") && rl_is_project(name))
        return refuse_gpu(name, error);
    if (rl_imports(program, RL_SANITIZER_NAMES))
        say(CAUTION,
            "%s was built with checks, which slow its own code many times over. Give `scale` its "
            "source or its folder instead.\n\n",
            name);
    return true;
}

/* The counts take turns, so that a slow spell of the machine does not fall on just one of them. */
static bool measure(struct scale_job *job, rl_pipeline *pipeline, GError **error)
{
    struct scaling *scaling = &job->scaling;
    for (int repeat = 1; repeat <= (int)job->repeats; repeat++) {
        for (struct scale_row *row = scaling->rows; row < scaling->rows + scaling->count; row++) {
            if (row->failed)
                continue;
            show_activity("%d rank%s, run %d of %d", row->ranks, rl_plural((uint64_t)row->ranks),
                          repeat, (int)job->repeats);
            if (!time_run(scaling, row, job->launch, pipeline, error))
                return false;
        }
    }
    clear_activity();
    summarise_scaling(scaling);
    return true;
}

static enum rl_exit present(struct scale_job *job, GError **error)
{
    const struct scaling *scaling = &job->scaling;
    if (scaling->base == NULL)
        return RL_EXIT_FAILED;
    show_scaling(scaling);
    job->csv.write = write_scaling_csv;
    job->svg.write = write_scaling_svg;
    if (!write_sheet(&job->csv, scaling, error) || !write_sheet(&job->svg, scaling, error))
        return RL_EXIT_CANNOT_RUN;
    for (int i = 0; i < scaling->count; i++)
        if (scaling->rows[i].failed)
            return RL_EXIT_FAILED;
    return RL_EXIT_PASSED;
}

enum rl_exit command_scale(struct invocation *call, GError **error)
{
    g_autofree struct scale_job *job = g_new0(struct scale_job, 1);
    if (!read_arguments(call, job, error))
        return RL_EXIT_BAD_INPUT;
    const char *name = call->words[0];
    if (rl_is_cuda(name))
        return refuse_gpu(name, error);
    if (same_file(job->csv.path, job->svg.path))
        return rl_fail(error, RL_EXIT_BAD_INPUT, "--csv and --svg cannot share %s", job->csv.path);
    if (!prepare_sheet(&job->csv, name, error) || !prepare_sheet(&job->svg, name, error))
        return RL_EXIT_BAD_INPUT;
    if (!check_program_name(name, &job->build, error))
        return RL_EXIT_BAD_INPUT;
    g_autofree char *as_typed = g_strjoinv(" ", call->words);
    job->scaling.title = as_typed;
    job->launch.command = call->words;
    job->launch.ranks = RL_MAX_RANKS; /* until each run has its own count */
    g_autoptr(rl_pipeline) pipeline = rl_pipeline_new(error);
    if (pipeline == NULL || !prepare_program(&job->launch, &job->build, TO_TIME, pipeline, error))
        return RL_EXIT_CANNOT_RUN;
    if (pipeline->program == NULL) {
        show_finding(pipeline->findings->pdata[0], NULL);
        return RL_EXIT_FAILED;
    }
    if (!can_be_timed(name, pipeline->program, error))
        return RL_EXIT_BAD_INPUT;
    return measure(job, pipeline, error) ? present(job, error) : RL_EXIT_CANNOT_RUN;
}
