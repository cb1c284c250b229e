/* A strict run's records, built by hand and given to a model and its checker. */
#ifndef RL_TESTS_CHECKED_H
#define RL_TESTS_CHECKED_H

#include "diagnose/checker.h"

enum {
    CHECKED_LINES = 9 /* each rank has a site for each line from 1 on, with the same number */
};

typedef struct checked_run {
    struct rl_model *model;
    struct rl_checker *checker;
    uint64_t last_id;
    uint16_t thread; /* of the next records */
} checked_run;

checked_run *checked_run_new(int ranks);
void checked_run_free(checked_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(checked_run, checked_run_free)

void checked_add(checked_run *run, int rank, uint32_t site, union rl_any_record *record);
void checked_site(checked_run *run, int rank, uint32_t site, const char *call);

/* An operation of MPI, on the world unless it names a channel. Returns it with its id. */
struct rl_op checked_start(checked_run *run, int rank, uint32_t site, struct rl_op op);
void checked_finish(checked_run *run, int rank, struct rl_op op);

/* A whole message, with no signatures. */
void checked_message(checked_run *run, int from, int to);

/* Ends the run, with every rank exited, and diagnoses it. */
GPtrArray *checked_findings(checked_run *run);

#endif
