/* What the files of an exploration share. */
#ifndef RL_RUN_EXPLORER_H
#define RL_RUN_EXPLORER_H

#include "run/explore.h"

struct rl_explorer {
    const struct rl_launch *first;
    char *input;
    rl_search *search;
    char *first_choices;
    /* Each has a GString for each rank. */
    GPtrArray *output;
    GPtrArray *first_output;
    GPtrArray *repeated_output; /* NULL until some output has differed */
    /* The first run's, while the pipeline has the others. */
    rl_model *model;
    GPtrArray *findings;
};

/* Sets `made` to the run's choices, or to NULL if the ranks could not be brought to its plan. */
bool rl_run_plan(rl_exploration *exploration, rl_pipeline *pipeline, const char *plan, char **made,
                 GError **error);

/* Moves an earlier run's results into the pipeline. */
void rl_put_back(rl_pipeline *pipeline, rl_model **model, GPtrArray **findings);

char *rl_whole_seed(const struct rl_explorer *explorer, const char *choices);
bool rl_has_threads_in_mpi(const struct rl_model *model);

/* For the latest run, which made `choices`. Either may make more runs. */
bool rl_compare_output(rl_exploration *exploration, rl_pipeline *pipeline, const char *choices,
                       GError **error);
bool rl_note_failure(rl_exploration *exploration, rl_pipeline *pipeline, const char *choices,
                     GError **error);

#endif
