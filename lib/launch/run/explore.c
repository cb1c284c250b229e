#include "run/explorer.h"

#include <inttypes.h>

static void free_string(void *string)
{
    g_string_free(string, true);
}

static void begin_run(struct rl_explorer *explorer, const char *plan)
{
    g_clear_pointer(&explorer->output, g_ptr_array_unref);
    explorer->output = g_ptr_array_new_with_free_func(free_string);
    for (int rank = 0; rank < explorer->first->ranks; rank++)
        g_ptr_array_add(explorer->output, g_string_new(""));
    rl_search_begin_run(explorer->search, plan);
}

rl_exploration *rl_exploration_new(uint64_t bound, struct rl_launch *first,
                                   const rl_pipeline *pipeline)
{
    struct rl_explorer *explorer = g_new0(struct rl_explorer, 1);
    explorer->first = first;
    explorer->search = rl_search_new(rl_tree_size(rl_launch_tree(first)));
    if (first->input_copy == NULL)
        first->input_copy = explorer->input =
            g_build_filename(pipeline->scratch->files, "input", NULL);
    first->sets_files_aside = true; /* or later runs would start from other files than it did */
    begin_run(explorer, first->choices);
    const rl_exploration exploration = {bound, .gaps = g_ptr_array_new(), .explorer = explorer};
    return g_memdup2(&exploration, sizeof exploration);
}

void rl_exploration_free(rl_exploration *exploration)
{
    struct rl_explorer *explorer = exploration->explorer;
    GPtrArray *arrays[] = {explorer->output, explorer->first_output, explorer->repeated_output,
                           explorer->findings, exploration->gaps};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(&arrays[i], g_ptr_array_unref);
    g_clear_pointer(&explorer->model, rl_model_free);
    rl_search_free(explorer->search);
    void *blocks[] = {explorer->input,
                      explorer->first_choices,
                      explorer,
                      exploration->first_seed,
                      exploration->failed_seed,
                      exploration->differing_seed,
                      exploration->difference.first,
                      exploration->difference.other,
                      exploration};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

void rl_exploration_record(void *exploration, const union rl_any_record *record)
{
    const struct rl_explorer *explorer = ((rl_exploration *)exploration)->explorer;
    const struct rl_record *head = &record->head;
    if (head->kind != RL_REC_OUTPUT)
        rl_search_add(explorer->search, record);
    else if (record->output.stream == RL_STDOUT && head->process < explorer->output->len)
        g_string_append_len(explorer->output->pdata[head->process], record->bytes + head->text,
                            record->output.length);
}

char *rl_whole_seed(const struct rl_explorer *explorer, const char *choices)
{
    return g_strdup_printf("%" PRIu64 "%s%s", explorer->first->seed, *choices != '\0' ? "," : "",
                           choices);
}

bool rl_run_plan(rl_exploration *exploration, rl_pipeline *pipeline, const char *plan, char **made,
                 GError **error)
{
    struct rl_explorer *explorer = exploration->explorer;
    struct rl_launch launch = rl_launch_again(explorer->first);
    launch.command = explorer->first->command;
    launch.alone = explorer->first->alone;
    launch.choices = plan;
    launch.observer = (struct rl_observer){
        .record = rl_exploration_record, .sampled = rl_stop_when_failed, .context = exploration};
    begin_run(explorer, plan);
    g_autoptr(GError) problem = NULL;
    *made = NULL;
    if (!rl_pipeline_run(pipeline, &launch, &(struct rl_pipeline_hooks){0}, &problem)) {
        if (g_error_matches(problem, RL_ERROR_DOMAIN, RL_EXIT_BAD_INPUT))
            return true;
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    *made = rl_search_end_run(explorer->search);
    /* Ranks that poll for a message that cannot come are stopped only by the time limit. */
    bool is_at_fault = false;
    for (guint i = 0; i < pipeline->findings->len; i++) {
        const struct rl_finding *finding = pipeline->findings->pdata[i];
        is_at_fault |= finding->severity == RL_ERROR && strcmp(finding->kind, "timeout") != 0 &&
                       strcmp(finding->kind, "no-progress") != 0;
    }
    if (!is_at_fault && !rl_search_followed_plan(explorer->search))
        g_clear_pointer(made, g_free);
    return true;
}

static int line_of(const struct rl_finding *finding)
{
    return finding->places->len > 0 ? g_array_index(finding->places, struct rl_place, 0).line : 0;
}

static gboolean is_alike(const void *a, const void *b)
{
    const struct rl_finding *one = a, *other = b;
    return strcmp(one->kind, other->kind) == 0 && line_of(one) == line_of(other);
}

static void collect_warnings(rl_exploration *exploration, GPtrArray *warnings, const char *choices)
{
    const struct rl_explorer *explorer = exploration->explorer;
    for (guint i = 0; i < warnings->len; i++) {
        if (g_ptr_array_find_with_equal_func(explorer->findings, warnings->pdata[i], is_alike,
                                             NULL))
            continue;
        struct rl_finding *warning = g_ptr_array_steal_index(warnings, i--);
        g_autofree char *seed = rl_whole_seed(explorer, choices), *advice = warning->advice;
        warning->advice =
            g_strdup_printf("%s%sIt takes another order of matches: --seed %s",
                            advice != NULL ? advice : "", advice != NULL ? " " : "", seed);
        g_ptr_array_add(explorer->findings, warning);
    }
}

bool rl_has_threads_in_mpi(const struct rl_model *model)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (model->processes[rank].state.flags & RL_STATE_THREAD_MULTIPLE)
            return true;
    return false;
}

void rl_put_back(rl_pipeline *pipeline, rl_model **model, GPtrArray **findings)
{
    g_clear_pointer(&pipeline->model, rl_model_free);
    g_clear_pointer(&pipeline->findings, g_ptr_array_unref);
    pipeline->model = g_steal_pointer(model);
    pipeline->findings = g_steal_pointer(findings);
}

static bool try_plan(rl_exploration *exploration, rl_pipeline *pipeline, const char *plan,
                     GError **error)
{
    const struct rl_explorer *explorer = exploration->explorer;
    g_autofree char *made = NULL;
    if (!rl_run_plan(exploration, pipeline, plan, &made, error))
        return false;
    if (made == NULL) {
        exploration->unreachable++;
        return true;
    }
    exploration->tried++;
    rl_search_keep_run(explorer->search);
    if (rl_findings_have_error(pipeline->findings))
        return rl_note_failure(exploration, pipeline, made, error);
    collect_warnings(exploration, pipeline->findings, made);
    return rl_compare_output(exploration, pipeline, made, error);
}

static bool calls_any(const struct rl_model *model, const char *const *names)
{
    for (int rank = 0; rank < model->ranks; rank++)
        RL_EACH (const struct rl_site, site, model->processes[rank].sites)
            if (site->name != NULL && g_strv_contains(names, site->name))
                return true;
    return false;
}

static void list_gaps(rl_exploration *exploration, const struct rl_model *model)
{
    static const char *const pickers[] = {"MPI_Waitany", "MPI_Waitsome", "MPI_Testany",
                                          "MPI_Testsome", NULL};
    bool has_other_apis = false;
    RL_EACH (const struct rl_wildcard_record, wildcard, model->wildcards)
        has_other_apis |=
            rl_model_site(model, (int)wildcard->head.process, wildcard->head.site)->api !=
            RL_API_MPI;
    if (rl_has_threads_in_mpi(model))
        g_ptr_array_add(exploration->gaps, "wildcards under MPI_THREAD_MULTIPLE");
    if (has_other_apis)
        g_ptr_array_add(exploration->gaps, "the receives of UCP and libfabric");
    if (calls_any(model, pickers))
        g_ptr_array_add(exploration->gaps, "which of several requests is completed first");
    if (rl_search_is_cut(exploration->explorer->search))
        g_ptr_array_add(exploration->gaps, "the wildcards after a run's first 10,000");
}

/* It is counted among those that are left. */
static char *next_plan(rl_exploration *exploration)
{
    rl_search *search = exploration->explorer->search;
    const uint64_t left = rl_search_left(search);
    char *plan = rl_search_next(search);
    exploration->left = plan != NULL ? MAX(left, 1) : 0;
    return plan;
}

bool rl_explore(rl_exploration *exploration, rl_pipeline *pipeline,
                void (*progress)(const rl_exploration *exploration), GError **error)
{
    struct rl_explorer *explorer = exploration->explorer;
    explorer->first_choices = rl_search_end_run(explorer->search);
    explorer->first_output = g_steal_pointer(&explorer->output);
    exploration->first_seed = rl_whole_seed(explorer, explorer->first_choices);
    exploration->tried = 1;
    rl_search_keep_run(explorer->search);
    bool works = !rl_findings_have_error(pipeline->findings) ||
                 rl_note_failure(exploration, pipeline, explorer->first_choices, error);
    const bool can_choose = !rl_has_threads_in_mpi(pipeline->model);
    const bool goes_on = can_choose && exploration->failed_seed == NULL;
    if (goes_on) {
        explorer->model = g_steal_pointer(&pipeline->model);
        explorer->findings = g_steal_pointer(&pipeline->findings);
    }
    while (goes_on && works && exploration->failed_seed == NULL) {
        g_autofree char *plan = next_plan(exploration);
        if (plan == NULL || exploration->tried + exploration->unreachable == exploration->bound)
            break;
        progress(exploration);
        works = try_plan(exploration, pipeline, plan, error);
    }
    if (exploration->failed_seed != NULL || !can_choose) {
        g_free(next_plan(exploration));
    } else {
        rl_put_back(pipeline, &explorer->model, &explorer->findings);
    }
    list_gaps(exploration, pipeline->model);
    return works;
}
