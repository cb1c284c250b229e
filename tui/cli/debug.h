/* What `ranklab debug` shares between a stage and any other program. */
#ifndef RL_CLI_DEBUG_H
#define RL_CLI_DEBUG_H

#include "cli/program.h"

/* As typed; NULL for the default. */
struct debug_options {
    char *rank;
    char *seed;
    char *ranks;
    char *radix;
    limit_options limits;
    build_options build;
};

/* The first that is on `rank`, or with RL_NO_RANK on any; errors go first. NULL if there is none.
 */
const struct rl_place *likeliest_place(const GPtrArray *findings, int rank);

void show_stepping_help(void);

enum rl_exit debug_program(char **command, const struct debug_options *typed, GError **error);

#endif
