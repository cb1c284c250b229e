#include "cli/run_explore.h"

#include "support/regex.h"
#include "text/wildcards.h"

/* NULL without the option, and empty if it has no value. */
static const char *typed_bound;

static gboolean take_bound(const char *name, const char *value, void *data, GError **error)
{
    (void)name, (void)data, (void)error;
    typed_bound = g_intern_string(value != NULL ? value : "");
    return true;
}

GOptionEntry explore_option(void)
{
    return (GOptionEntry){
        .long_name = "explore",
        .flags = G_OPTION_FLAG_OPTIONAL_ARG,
        .arg = G_OPTION_ARG_CALLBACK,
        .arg_data = __extension__(void *) take_bound,
        .description = "try the orders in which MPI_ANY_SOURCE can match (50 with no =BOUND)",
        .arg_description = "BOUND"};
}

bool parse_bound(const struct rl_launch *launch, bool has_dashboard, uint64_t *bound,
                 GError **error)
{
    if (typed_bound == NULL)
        return true;
    if (!launch->strict)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "--explore chooses senders, which needs strict mode: leave out %s",
                       launch->machine != NULL ? "--machine" : "--no-strict");
    if (has_dashboard || launch->hosts != NULL)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "--explore does not go with %s. Explore without it, and then use it with a "
                       "seed that has been found.",
                       has_dashboard ? "--tui" : "other hosts");
    *bound = RL_DEFAULT_BOUND;
    return parse_number("--explore", *typed_bound != '\0' ? typed_bound : NULL, 1, RL_MAX_BOUND,
                        bound, error);
}

char *words_after_seed(char **words, int program_words)
{
    GString *rest = g_string_new("");
    const int count = (int)g_strv_length(words);
    for (int i = 1; i < count; i++) {
        const bool is_option = i < count - program_words;
        if (is_option && rl_matches("^--(explore|seed|json|trace)(=|$)", words[i], 0)) {
            i += rl_matches("^--(seed|json|trace)$", words[i], 0);
            continue;
        }
        g_autofree char *quoted = g_shell_quote(words[i]);
        g_string_append_printf(rest, "%s%s", rest->len > 0 ? " " : "",
                               rl_matches("^[\\w./=,:+-]+$", words[i], 0) ? words[i] : quoted);
    }
    return g_string_free(rest, false);
}

bool explore(rl_exploration *exploration, rl_pipeline *pipeline, const char *after_seed,
             GError **error)
{
    const bool is_done = rl_explore(exploration, pipeline, show_exploring, error);
    clear_activity();
    if (!is_done)
        show_exploration(exploration, after_seed);
    return is_done;
}
