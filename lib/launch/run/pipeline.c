/*
 *     source -> compile -> launch -> collect -> analyse -> rule out the machine -> findings
 *                          '- ranks -> records -> model
 *                          '- with threads, a second build and launch (thread_check.h)
 *
 * The findings then go to tui/text, tui/export or a stage's verdict.
 */
#include "run/pipeline.h"

#include "diagnose/diagnose.h"
#include "run/control.h"

static void forget_results(rl_pipeline *pipeline, bool keep_history)
{
    g_clear_pointer(&pipeline->model, rl_model_free);
    g_clear_pointer(&pipeline->findings, g_ptr_array_unref);
    pipeline->model = rl_model_new(keep_history);
    pipeline->findings = rl_findings_new();
}

rl_pipeline *rl_pipeline_new(GError **error)
{
    rl_scratch *scratch = rl_scratch_new(error);
    if (scratch == NULL)
        return NULL;
    rl_pipeline *pipeline = g_new0(rl_pipeline, 1);
    pipeline->scratch = scratch;
    pipeline->output = g_build_filename(scratch->files, "program", NULL);
    forget_results(pipeline, false);
    return pipeline;
}

void rl_pipeline_free(rl_pipeline *pipeline)
{
    rl_scratch_free(pipeline->scratch);
    rl_model_free(pipeline->model);
    g_ptr_array_unref(pipeline->findings);
    g_free(pipeline->output);
    g_free(pipeline->program);
    g_free(pipeline->race_program);
    g_strfreev(pipeline->libraries);
    g_free(pipeline->warnings);
    g_free(pipeline);
}

/* Takes over all that `compiled` and `program` hold. */
static bool conclude_build(rl_pipeline *pipeline, const char *path, bool is_stage,
                           struct rl_compiled compiled, struct rl_program program, GError **error)
{
    g_autofree char *log = compiled.log, *advice = program.advice;
    pipeline->libraries = program.libraries;
    if (compiled.succeeded) {
        pipeline->program = program.path;
        pipeline->warnings = *log != '\0' ? rl_abridge_log(log) : NULL;
        return true;
    }
    g_free(program.path);
    struct rl_finding *finding = rl_build_failure(path, log, is_stage);
    if (advice != NULL) {
        g_free(finding->advice);
        finding->advice = g_steal_pointer(&advice);
    }
    g_ptr_array_add(pipeline->findings, finding);
    const struct rl_launch least = {.ranks = 1, .alone = rl_is_cuda(path)};
    const struct rl_failure failure = {
        .launch = &least, .model = pipeline->model, .findings = pipeline->findings};
    return rl_rule_out_machine(&failure, pipeline->scratch, error);
}

bool rl_pipeline_compile(rl_pipeline *pipeline, struct rl_compile compile, GError **error)
{
    compile.output = pipeline->output;
    struct rl_compiled compiled;
    return rl_compile(&compile, pipeline->scratch, &compiled, error) &&
           conclude_build(pipeline, compile.path, true, compiled,
                          (struct rl_program){.path = g_strdup(pipeline->output)}, error);
}

bool rl_pipeline_build(rl_pipeline *pipeline, const struct rl_project *project, GError **error)
{
    struct rl_compiled compiled;
    struct rl_program program;
    return rl_project_build(project, pipeline->scratch, &compiled, &program, error) &&
           conclude_build(pipeline, project->path, project->headers != NULL, compiled, program,
                          error);
}

bool rl_pipeline_compile_for_races(rl_pipeline *pipeline, struct rl_compile compile, GError **error)
{
    g_autofree char *output = g_strconcat(pipeline->output, "-for-races", NULL);
    compile.product = RL_RACE_CHECKED_PROGRAM;
    compile.output = output;
    struct rl_compiled compiled;
    if (!rl_compile(&compile, pipeline->scratch, &compiled, error))
        return false;
    g_free(compiled.log);
    pipeline->race_program = compiled.succeeded ? g_steal_pointer(&output) : NULL;
    return true;
}

bool rl_pipeline_build_for_races(rl_pipeline *pipeline, struct rl_project project, GError **error)
{
    g_autofree char *folder = g_build_filename(pipeline->scratch->files, "for-races", NULL);
    const rl_scratch apart = {.files = folder, .memory = pipeline->scratch->memory};
    g_mkdir_with_parents(folder, 0700);
    project.finds_races = true;
    struct rl_compiled compiled;
    struct rl_program program;
    if (!rl_project_build(&project, &apart, &compiled, &program, error))
        return false;
    g_free(compiled.log);
    g_free(program.advice);
    g_strfreev(program.libraries);
    pipeline->race_program = program.path;
    return true;
}

bool rl_pipeline_run(rl_pipeline *pipeline, struct rl_launch *launch,
                     const struct rl_pipeline_hooks *hooks, GError **error)
{
    forget_results(pipeline, hooks->judge != NULL);
    rl_model *model = pipeline->model;

    /* Launch and collect: each record of each rank goes into the model, and into the trace. */
    const bool collected =
        hooks->collect != NULL
            ? hooks->collect(hooks->context, launch, pipeline->scratch, model, error)
            : rl_launch(launch, pipeline->scratch, model, error);
    if (!collected)
        return false;

    /* Analyse: what any program can do wrong, and then what this stage asks for. */
    g_ptr_array_extend_and_steal(pipeline->findings, rl_diagnose(model));
    const bool is_judged =
        hooks->judge != NULL && hooks->judge(hooks->context, model, pipeline->findings);

    /* A failure counts only if it is the program's own. Under a debugger, none counts. */
    const struct rl_failure failure = {.launch = launch,
                                       .model = model,
                                       .findings = pipeline->findings,
                                       .api = hooks->api,
                                       .is_judged = is_judged};
    return launch->debugs || launch->observer.stopped != NULL ||
           rl_rule_out_machine(&failure, pipeline->scratch, error);
}
