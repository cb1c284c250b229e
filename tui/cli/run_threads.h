/* What `ranklab run` adds for a program that has threads. */
#ifndef RL_CLI_RUN_THREADS_H
#define RL_CLI_RUN_THREADS_H

#include "cli/program.h"
#include "run/thread_check.h"
#include "text/report.h"

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    const char *name; /* of the program, as typed */
    const build_options *build;
    rl_pipeline *pipeline;
    struct live_output *output; /* NULL if nothing may be printed meanwhile */

    struct rl_thread_check check;
    const struct rl_launch *first;
    char **command;
    char *input;
} thread_search;
void clear_thread_search(thread_search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(thread_search, clear_thread_search)

/* Gives the launch of a program that has just been prepared its thread check, if it needs one. */
void plan_thread_search(thread_search *search, struct rl_launch *launch);

#endif
