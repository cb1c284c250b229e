#include "cli/run_threads.h"

void clear_thread_search(thread_search *search)
{
    g_free(search->command);
    g_free(search->input);
}

static bool prepare(void *context, struct rl_launch *launch, GError **error)
{
    thread_search *search = context;
    if (search->output != NULL) {
        live_output_end(search->output);
        say(QUIET, "\nRunning it again to look for races among its threads, with its output and "
                   "files set aside.\n");
        fflush(stdout);
    }
    if (!build_for_races(search->name, search->build, launch->ranks, search->pipeline, error))
        return false;
    char **words = search->first->command;
    search->command = g_memdup2(words, (g_strv_length(words) + 1) * sizeof *words);
    search->command[0] = search->pipeline->race_program;
    launch->command = search->command[0] != NULL ? search->command : NULL;
    return true;
}

static enum rl_thread_coverage obstacle_to(const thread_search *search)
{
    if (!rl_is_project(search->name))
        return RL_THREADS_PREBUILT;
    if (search->first->hosts != NULL)
        return RL_THREADS_ON_HOSTS;
    if (rl_is_cuda(search->name))
        return RL_THREADS_WITH_CUDA;
    return rl_thread_check_obstacle(search->pipeline->program, search->pipeline->libraries);
}

void plan_thread_search(thread_search *search, struct rl_launch *launch)
{
    const rl_pipeline *pipeline = search->pipeline;
    /* What --no-strict leaves out is said already. */
    if (!launch->strict || pipeline->program == NULL ||
        !rl_has_threads(pipeline->program, pipeline->libraries))
        return;
    search->first = launch;
    search->check = (struct rl_thread_check){
        .obstacle = obstacle_to(search), .prepare = prepare, .context = search};
    launch->thread_check = &search->check;
    if (search->check.obstacle == RL_THREADS_CHECKED)
        launch->input_copy = search->input =
            g_build_filename(pipeline->scratch->files, "input", NULL);
}
