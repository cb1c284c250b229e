/* Whether another order has changed what the ranks print. */
#include "run/explorer.h"

static int differing_rank(const struct rl_explorer *explorer, const GPtrArray *output,
                          struct rl_output_difference *difference)
{
    const GPtrArray *again = explorer->repeated_output;
    for (guint rank = 0; rank < output->len; rank++)
        if (rl_outputs_differ(explorer->first_output->pdata[rank],
                              again != NULL ? again->pdata[rank] : NULL, output->pdata[rank],
                              difference))
            return (int)rank;
    return RL_NO_RANK;
}

static bool is_same_output(const GPtrArray *first, const GPtrArray *other)
{
    for (guint rank = 0; rank < first->len; rank++)
        if (!g_string_equal(first->pdata[rank], other->pdata[rank]))
            return false;
    return true;
}

/* The first order is run once more, to learn what differs from run to run whatever the order. */
bool rl_compare_output(rl_exploration *exploration, rl_pipeline *pipeline, const char *choices,
                       GError **error)
{
    struct rl_explorer *explorer = exploration->explorer;
    g_autoptr(GPtrArray) output = g_steal_pointer(&explorer->output);
    if (is_same_output(explorer->first_output, output))
        return true;
    if (explorer->repeated_output == NULL) {
        g_autofree char *made = NULL;
        if (!rl_run_plan(exploration, pipeline, explorer->first_choices, &made, error))
            return false;
        explorer->repeated_output =
            g_ptr_array_ref(made != NULL ? explorer->output : explorer->first_output);
    }
    struct rl_output_difference difference = {0};
    const int rank = differing_rank(explorer, output, &difference);
    if (rank != RL_NO_RANK && exploration->differing++ == 0) {
        exploration->differing_rank = rank;
        exploration->difference = difference;
        exploration->differing_seed = rl_whole_seed(explorer, choices);
    } else {
        g_free(difference.first);
        g_free(difference.other);
    }
    return true;
}
