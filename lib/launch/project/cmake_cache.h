/*
 * What CMake has found out about the compilers and libraries. That takes it seconds, and each run
 * has a new copy of the folder, so it is kept from one to the next.
 */
#ifndef RL_PROJECT_CMAKE_CACHE_H
#define RL_PROJECT_CMAKE_CACHE_H

#include "project/project.h"

#define RL_CMAKE_FOLDER "ranklab-build"

/* `copy` is the copy of the project's folder, and `scratch` the folder that differs in each run. */
struct rl_cmake_build {
    const struct rl_project *project;
    const char *copy;
    const char *scratch;
};

/* Before anything is built. Gives the place of the entry, for the next; free it. */
char *rl_cmake_cache_restore(const struct rl_cmake_build *build);

/* Without this call the entry is gone, and a library that was missing is looked for again. */
void rl_cmake_cache_keep(const struct rl_cmake_build *build, const char *entry);

#endif
