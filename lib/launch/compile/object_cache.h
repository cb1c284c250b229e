/*
 * Objects that were compiled before, so that a second run rebuilds only what changed. An entry is
 * good while every file that went into it has the same contents. That holds for any Makefile, even
 * one that leaves out its headers.
 */
#ifndef RL_COMPILE_OBJECT_CACHE_H
#define RL_COMPILE_OBJECT_CACHE_H

#include "compile/compile.h"

/* What a compile leaves beside its object. */
typedef struct {
    char *log;
    char **headers;
} rl_object_notes;
void rl_clear_object_notes(rl_object_notes *notes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rl_object_notes, rl_clear_object_notes)

/* Writes compile->output, if it can. `copy_root` is as in rl_request, and differs in each run. */
bool rl_object_fetch(const struct rl_compile *compile, const char *copy_root,
                     rl_object_notes *notes);

/* `started` is when the compile began, by g_get_real_time. */
void rl_object_store(const struct rl_compile *compile, const char *copy_root,
                     const rl_object_notes *notes, int64_t started);

#endif
