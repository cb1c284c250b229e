/* One timed run for ranklab scale, and the cores that it has. */
#include "cli/scale.h"

#include "cli/commands.h"
#include "text/report.h"
#include "trace/stamps.h"

#include <sched.h>

enum {
    KEPT_OUTPUT_BYTES = 1000
};

/* The first and the last time that some rank came to one of the moments, and how many did. */
struct moment {
    int count;
    uint64_t first;
    uint64_t last;
};

static void read_moments(const char *path, struct moment moments[RL_STAMP_KINDS])
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return;
    for (struct rl_stamp stamp; fread(&stamp, sizeof stamp, 1, file) == 1;) {
        if (stamp.kind >= RL_STAMP_KINDS)
            continue;
        struct moment *moment = &moments[stamp.kind];
        moment->first = moment->count++ == 0 ? stamp.time : MIN(moment->first, stamp.time);
        moment->last = MAX(moment->last, stamp.time);
    }
    fclose(file);
}

/* Starting and stopping MPI takes tenths of a second, and longer with more ranks. */
static bool note_time(struct scaling *scaling, struct scale_row *row, const char *stamps,
                      GError **error)
{
    struct moment moments[RL_STAMP_KINDS] = {{0}};
    read_moments(stamps, moments);
    const bool uses_mpi = moments[RL_STAMP_WORK_BEGINS].count == row->ranks &&
                          moments[RL_STAMP_WORK_ENDS].count == row->ranks;
    const struct moment begin = moments[uses_mpi ? RL_STAMP_WORK_BEGINS : RL_STAMP_PROCESS_BEGINS];
    const struct moment end = moments[uses_mpi ? RL_STAMP_WORK_ENDS : RL_STAMP_PROCESS_ENDS];
    if (begin.count < row->ranks || end.count < row->ranks)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "the ranks could not write their times to %s",
                       stamps);
    scaling->times_whole_life |= !uses_mpi;
    row->seconds[row->runs++] = (double)MAX(end.last - begin.first, 1) / RL_SECOND;
    return true;
}

static bool note_modelled_time(struct scaling *scaling, struct series *series,
                               struct scale_row *row, const struct rl_model *model, GError **error)
{
    const struct rl_modelled_time time = rl_model_modelled_time(model);
    if (!time.is_known)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "%s has no modelled time, since not every rank came to its end under the "
                       "model (is it linked statically?)",
                       series->title);
    scaling->times_whole_life |= !time.uses_mpi;
    series->is_measured |= !time.is_counted;
    row->seconds[row->runs++] = MAX(time.seconds, rl_seconds_of(1));
    return true;
}

static void keep_last_output(void *context, int rank, enum rl_stream stream, const char *bytes,
                             size_t length)
{
    (void)rank, (void)stream;
    GString *tail = g_string_append_len(context, bytes, (gssize)length);
    if (tail->len > KEPT_OUTPUT_BYTES)
        g_string_erase(tail, 0, (gssize)(tail->len - KEPT_OUTPUT_BYTES));
}

static void show_failure(const char *program, int ranks, const GPtrArray *findings,
                         const GString *tail)
{
    clear_activity();
    g_autofree char *context =
        g_strdup_printf("%s%d rank%s", program, ranks, rl_plural((uint64_t)ranks));
    for (guint i = 0; i < findings->len; i++)
        show_finding(findings->pdata[i], context);
    if (tail->len > 0) {
        g_autofree char *text = rl_escape_controls(tail->str, (gssize)tail->len);
        say(QUIET, "\n  The last that it printed:\n");
        say_indented(PLAIN, 4, text);
    }
    say(PLAIN, "\n");
    fflush(stdout);
}

bool time_run(struct scaling *scaling, struct series *series, struct scale_row *row,
              struct rl_launch launch, rl_pipeline *pipeline, GError **error)
{
    g_autofree char *stamps = g_build_filename(pipeline->scratch->memory, "stamps", NULL);
    g_autoptr(GString) tail = g_string_new("");
    remove(stamps);
    int cores = 0;
    launch.ranks = row->ranks;
    launch.cores = &cores;
    const char *const stamping[] = {RL_ENV_STAMPS, stamps, NULL};
    launch.settings = launch.machine == NULL ? stamping : NULL;
    launch.observer = (struct rl_observer){
        .output = keep_last_output, .sampled = rl_stop_when_failed, .context = tail};
    if (!rl_pipeline_run(pipeline, &launch, &(struct rl_pipeline_hooks){0}, error))
        return false;
    scaling->cores = MAX(scaling->cores, cores);
    row->failed = rl_findings_have_error(pipeline->findings);
    if (row->failed) {
        const struct label program = label_of("%c, ", series_letter(scaling, series));
        show_failure(scaling->programs > 1 ? program.text : "", row->ranks, pipeline->findings,
                     tail);
        return true;
    }
    if (launch.machine != NULL)
        return note_modelled_time(scaling, series, row, pipeline->model, error);
    return note_time(scaling, row, stamps, error);
}

static char *read_cgroup(const char *name)
{
    g_autofree char *path = g_build_filename("/sys/fs/cgroup", name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* A container sees all of the machine's cores, and may be allowed the time of only a few. */
static int cores_of_quota(void)
{
    g_autofree char *both = read_cgroup("cpu.max");
    g_autofree char *old_quota = read_cgroup("cpu/cpu.cfs_quota_us");
    g_autofree char *old_period = read_cgroup("cpu/cpu.cfs_period_us");
    g_autofree char *text = g_strconcat(both, old_quota, old_period, NULL);
    char *rest;
    const int64_t quota = g_ascii_strtoll(text, &rest, 10);
    const int64_t period = g_ascii_strtoll(rest, NULL, 10);
    return quota > 0 && period > 0 ? (int)CLAMP(quota / period, 1, G_MAXINT) : G_MAXINT;
}

/* Not through hwloc: a build may lack it, and HWLOC_XMLFILE makes it describe another machine. */
static int cores_of_affinity(void)
{
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return (int)g_get_num_processors();
    /* A core is known by the list of its hardware threads. */
    g_autoptr(GHashTable) cores = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &usable))
            continue;
        g_autofree char *path =
            g_strdup_printf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
        char *siblings = NULL;
        g_hash_table_add(cores, g_file_get_contents(path, &siblings, NULL, NULL) ? siblings
                                                                                 : g_strdup(path));
    }
    return (int)g_hash_table_size(cores);
}

int count_cores(void)
{
    const int allowed = cores_of_affinity(), paid_for = cores_of_quota();
    return MIN(allowed, paid_for);
}
