/* The state of a run, built by hand, for the tests of diagnosis. */
#ifndef RL_TESTS_MODELS_H
#define RL_TESTS_MODELS_H

#include "model/model.h"

/* Every rank is running, and has stood still long enough to be judged. */
rl_model *world_of(int ranks);

/* Blocks a rank in an operation of MPI_COMM_WORLD with tag 0. The result is good until the next. */
struct rl_op *wait_in(rl_model *model, int rank, enum rl_op_kind kind, int peer);

/* A new site of that rank's, in the program's own source. */
uint32_t site_at(rl_model *model, int rank, enum rl_api api, const char *call, uint32_t line);

/* Has ranklab stop the run, as it does when time is up. */
void stop_for_time(rl_model *model);

#endif
