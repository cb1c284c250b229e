/* What --explore adds to `ranklab run`. */
#ifndef RL_CLI_RUN_EXPLORE_H
#define RL_CLI_RUN_EXPLORE_H

#include "cli/program.h"
#include "run/explore.h"

GOptionEntry explore_option(void);

/* Once the options have been read into `launch`. Leaves `bound` alone if that was not given. */
bool parse_bound(const struct rl_launch *launch, bool has_dashboard, uint64_t *bound,
                 GError **error);

/* The command's words as typed, less those about seeds and reports. The last few are the program's.
 */
char *words_after_seed(char **words, int program_words);

/* rl_explore, which says how far it is as it goes, and if it is interrupted. */
bool explore(rl_exploration *exploration, rl_pipeline *pipeline, const char *after_seed,
             GError **error);

#endif
