#include "bench.h"

#include "compile/compile.h"
#include "support/median.h"
#include "support/paths.h"
#include "text/text.h"

void add_row(struct bench *bench, struct bench_row row)
{
    say(PLAIN, "%-20s %9.1f %9.1f %-5s %6.2f   %s\n", row.name, row.ours, row.theirs, row.unit,
        row.ratio, row.peer);
    fflush(stdout);
    json_array_append_new(bench->rows,
                          json_pack("{ss, ss, ss, sf, sf, sf}", "case", row.name, "peer", row.peer,
                                    "unit", row.unit, "ours", row.ours, "theirs", row.theirs,
                                    "ratio", row.ratio));
}

void add_pairs(struct bench *bench, const struct comparison *comparison, const double *ours,
               const double *theirs)
{
    const int pairs = comparison->pairs;
    g_autofree double *ratios = g_new(double, pairs);
    for (int i = 0; i < pairs; i++)
        ratios[i] = comparison->more_is_better ? ours[i] / theirs[i] : theirs[i] / ours[i];
    clear_activity();
    add_row(bench, (struct bench_row){comparison->name, comparison->peer, comparison->unit,
                                      rl_median(ours, pairs), rl_median(theirs, pairs),
                                      rl_median(ratios, pairs)});
}

bool read_columns(char *text, int rows, int count, double *const columns[])
{
    for (int i = 0; i < rows * count; i++)
        if ((columns[i % count][i / count] = g_ascii_strtod(text, &text)) <= 0)
            return false;
    return true;
}

bool run_comparison(struct bench *bench, const struct comparison *comparison, GError **error)
{
    const int pairs = comparison->pairs;
    g_autofree double *ours = g_new(double, pairs), *theirs = g_new(double, pairs);
    for (int i = 0; i < pairs; i++) {
        show_activity("%s: pair %d of %d", comparison->name, i + 1, pairs);
        if (!comparison->theirs(comparison->context, &theirs[i], error) ||
            !comparison->ours(comparison->context, &ours[i], error))
            return false;
    }
    add_pairs(bench, comparison, ours, theirs);
    return true;
}

char *build_bench_program(const struct bench *bench, const char *path, const char *const *linked,
                          GError **error)
{
    g_autofree char *source = rl_checkout_path(path), *name = g_path_get_basename(path);
    *strrchr(name, '.') = '\0';
    g_autofree char *program = g_build_filename(bench->scratch->files, name, NULL);
    const struct rl_compile compile = {
        .product = RL_FAST_PROGRAM, .path = source, .output = program, .linked = linked};
    return rl_compile_own(compile, bench->scratch, error) ? g_steal_pointer(&program) : NULL;
}

char *bench_trace_path(const struct bench *bench)
{
    return g_build_filename(bench->scratch->files, "trace", NULL);
}

static void keep_output(void *output, int rank, enum rl_stream stream, const char *bytes,
                        size_t length)
{
    if (output != NULL && rank == 0 && stream == RL_STDOUT)
        g_string_append_len(output, bytes, (gssize)length);
}

static bool launch_into(const struct bench *bench, struct rl_launch launch, GString *output,
                        rl_model *model, GError **error)
{
    g_autofree char *trace = bench_trace_path(bench);
    launch.limits = (struct rl_limits){.seconds = MAX(launch.limits.seconds, 120),
                                       .memory = MAX(launch.limits.memory, 2048 * RL_MEBIBYTE),
                                       .output = RL_MEBIBYTE,
                                       .trace = 256 * RL_MEBIBYTE};
    launch.trace = fopen(trace, "we");
    launch.observer = (struct rl_observer){
        .output = keep_output, .sampled = rl_stop_when_failed, .context = output};
    return rl_launch(&launch, bench->scratch, model, error);
}

static bool check_exits(const rl_model *model, const char *program, GError **error)
{
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (process->exited && (process->exit_code != 0 || process->exit_signal != 0))
            return rl_fail(error, RL_EXIT_FAILED, "rank %d of %s failed\n%s", rank, program,
                           process->output[RL_STDERR]->str);
    }
    return true;
}

rl_model *launch_for_model(const struct bench *bench, struct rl_launch launch, GError **error)
{
    g_autoptr(rl_model) model = rl_model_new(true);
    if (!launch_into(bench, launch, NULL, model, error) ||
        !check_exits(model, launch.command[0], error))
        return NULL;
    return g_steal_pointer(&model);
}

bool launch_for_number(const struct bench *bench, struct rl_launch launch, const char *label,
                       double *value, GError **error)
{
    g_autoptr(GString) output = g_string_new("");
    g_autoptr(rl_model) model = rl_model_new(false);
    if (!launch_into(bench, launch, output, model, error))
        return false;
    const char *found = strstr(output->str, label);
    if (found == NULL)
        return rl_fail(error, RL_EXIT_CANNOT_RUN, "%s printed no result; try `ranklab doctor`",
                       launch.command[0]);
    *value = g_ascii_strtod(found + strlen(label), NULL);
    return true;
}
