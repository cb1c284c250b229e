/* The ranks' collective calls on MPI's files, for lib/analysis/diagnose to compare. */
#ifndef RL_MODEL_FILES_H
#define RL_MODEL_FILES_H

#include "trace/record.h"

#include <glib.h>

/* One rank's part in a collective call. Its texts are interned, so equal ones have one address. */
struct rl_file_part {
    int rank;
    uint32_t site;
    const char *call;
    const char *texts[RL_FILE_TEXTS];
    uint64_t inode;
};

struct rl_file_turn {
    uint64_t file;
    uint64_t turn;
    uint64_t arrival; /* of its first part, among all turns */
    GArray *parts;    /* struct rl_file_part */
};

/* One collective opening of a file, as its first rank to be heard of saw it. */
struct rl_opening {
    uint64_t file;
    int rank;
    const char *name;
    const char *path; /* empty if it is not known */
    struct rl_rank_set members;
};

struct rl_files {
    GHashTable *openings; /* by file */
    GHashTable *turns;    /* a set of those that some rank has yet to take, or took differently */
    uint64_t turn_count;
};

struct rl_files *rl_files_new(void);
void rl_files_free(struct rl_files *files);

/* A part of rl_model_apply. */
struct rl_model;
void rl_model_add_file_call(struct rl_model *model, const union rl_any_record *record);

#endif
