/*
 * The one way from a source file to findings. check, run, scale, selfcheck, grade and the dashboard
 * all go through here, and differ in what they launch and how they report it.
 */
#ifndef RL_RUN_PIPELINE_H
#define RL_RUN_PIPELINE_H

#include "diagnose/finding.h"
#include "project/project.h"
#include "run/launch.h"

typedef struct rl_pipeline {
    rl_scratch *scratch;
    char *output;       /* where rl_pipeline_compile puts the program */
    char *program;      /* NULL until something has been built */
    char **libraries;   /* as in rl_program */
    char *warnings;     /* the compiler's, shortened; NULL if there are none */
    char *race_program; /* the same program for a thread check; NULL until that has been built */

    /* Of the latest step. A file that does not build leaves a finding, and a model of no ranks. */
    rl_model *model;
    GPtrArray *findings;
} rl_pipeline;

rl_pipeline *rl_pipeline_new(GError **error);
void rl_pipeline_free(rl_pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_pipeline, rl_pipeline_free)

/* Chooses `output` itself. Like rl_pipeline_run, it fails only if there can be no verdict. */
bool rl_pipeline_compile(rl_pipeline *pipeline, struct rl_compile compile, GError **error);

/* Likewise, for a user's own sources or folder. */
bool rl_pipeline_build(rl_pipeline *pipeline, const struct rl_project *project, GError **error);

/* The same two for `race_program`. A file that does not build leaves that NULL, and no finding. */
bool rl_pipeline_compile_for_races(rl_pipeline *pipeline, struct rl_compile compile,
                                   GError **error);
bool rl_pipeline_build_for_races(rl_pipeline *pipeline, struct rl_project project, GError **error);

/* What a stage's check, or the dashboard, adds to a plain run. Each function may be NULL. */
struct rl_pipeline_hooks {
    /* In place of rl_launch. */
    bool (*collect)(void *context, struct rl_launch *launch, const rl_scratch *scratch,
                    rl_model *model, GError **error);
    /* Gets the model with its history, and amends the findings. False if it had no say in them. */
    bool (*judge)(void *context, const rl_model *model, GPtrArray *findings);
    void *context;
    enum rl_api api; /* where ranklab has chosen the transport, whose it is */
};

/* It may be called again, with another launch of the same program. */
bool rl_pipeline_run(rl_pipeline *pipeline, struct rl_launch *launch,
                     const struct rl_pipeline_hooks *hooks, GError **error);

#endif
