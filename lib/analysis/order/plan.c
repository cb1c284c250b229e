#include "order/plan.h"

#include <stdbool.h>

struct rl_plan {
    int processes;
    GArray *senders[]; /* of int */
};

rl_plan *rl_plan_new(int processes, const char *text)
{
    rl_plan *plan = g_malloc(sizeof *plan + (size_t)processes * sizeof(GArray *));
    plan->processes = processes;
    for (int process = 0; process < processes; process++) {
        plan->senders[process] = g_array_new(false, false, sizeof(int));
        for (const char *list = rl_choices_of(text, process); list != NULL;)
            g_array_append_val(plan->senders[process], (int){rl_next_choice(&list)});
    }
    return plan;
}

void rl_plan_free(rl_plan *plan)
{
    for (int process = 0; process < plan->processes; process++)
        g_array_unref(plan->senders[process]);
    g_free(plan);
}

int rl_plan_sender(const rl_plan *plan, int process, uint64_t number)
{
    const GArray *senders = plan->senders[process];
    return number <= senders->len ? g_array_index(senders, int, number - 1) : RL_FREE_CHOICE;
}

void rl_plan_choose(rl_plan *plan, int process, uint64_t number, int sender)
{
    GArray *senders = plan->senders[process];
    while (senders->len < number)
        g_array_append_val(senders, (int){RL_FREE_CHOICE});
    g_array_index(senders, int, number - 1) = sender;
}

guint rl_plan_size(const rl_plan *plan)
{
    guint count = 0;
    for (int process = 0; process < plan->processes; process++)
        for (guint i = 0; i < plan->senders[process]->len; i++)
            count += g_array_index(plan->senders[process], int, i) != RL_FREE_CHOICE;
    return count;
}

char *rl_plan_text(const rl_plan *plan)
{
    GString *text = g_string_new("");
    for (int process = 0; process < plan->processes; process++) {
        const GArray *senders = plan->senders[process];
        if (senders->len > 0)
            g_string_append_printf(text, "%s%d:", text->len > 0 ? "," : "", process);
        for (guint i = 0; i < senders->len; i++) {
            if (i > 0)
                g_string_append_c(text, '.');
            if (g_array_index(senders, int, i) == RL_FREE_CHOICE)
                g_string_append_c(text, 'x');
            else
                g_string_append_printf(text, "%d", g_array_index(senders, int, i));
        }
    }
    return g_string_free(text, false);
}
