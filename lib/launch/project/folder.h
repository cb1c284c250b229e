/* What the files of lib/launch/project share. */
#ifndef RL_PROJECT_FOLDER_H
#define RL_PROJECT_FOLDER_H

#include "project/project.h"

enum {
    RL_MAX_FOLDER_FILES = 10000
};

/* What its C and C++ are compiled to. */
enum rl_product rl_objects_of(const struct rl_project *project);

/* Adds the whole path of each file at or under `path` that a build could want, in order. */
bool rl_list_folder(const char *path, GPtrArray *files, GError **error);

/* Adds the sources of one program, and the folders of their headers. */
bool rl_add_folder_sources(const struct rl_project *project, rl_request *request, GError **error);

/* One of a folder's programs, built or not. */
struct rl_candidate {
    char *path;
    const char *name; /* the end of `path`, by which the user knows it */
    bool uses_mpi;
};
GArray *rl_candidates_new(void);

/* Whether --target names it: with or without its folder and its suffix. */
bool rl_is_called(const struct rl_candidate *candidate, const char *target);

/* The one that --target names, or else the only one, or else the only one that uses MPI. */
const struct rl_candidate *rl_choose_program(const struct rl_project *project,
                                             const GArray *candidates, GError **error);

enum rl_rules {
    RL_NO_RULES,
    RL_MAKE_RULES,
    RL_CMAKE_RULES
};
enum rl_rules rl_rules_of(const char *folder);

bool rl_build_by_rules(const struct rl_project *project, const rl_scratch *scratch,
                       struct rl_compiled *result, struct rl_program *program, GError **error);

/*
 * Copies `folder`, a whole path, to `root` followed by that path, and with it whatever it reaches
 * through "..". Adds to `too_large` the name of each file that was left out for its size.
 */
bool rl_copy_folder(const char *folder, const char *root, GPtrArray *too_large, GError **error);

/* Fills `tools` with a script for each compiler's name, and returns the environment of a build. */
char **rl_install_stand_ins(const struct rl_project *project, const char *folder, const char *root,
                            const char *tools, GError **error);

#endif
