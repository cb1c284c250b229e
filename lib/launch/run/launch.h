/* Runs a program on ranks under the probe, and feeds all that happens to a model. */
#ifndef RL_RUN_LAUNCH_H
#define RL_RUN_LAUNCH_H

#include "cluster/hosts.h"
#include "ranks/plan.h"

/* Fails only if ranklab or the machine cannot do its part. What the program does wrong is in the
 * model. */
bool rl_launch(const struct rl_launch *launch, const rl_scratch *scratch, struct rl_model *model,
               GError **error);

enum {
    RL_LAUNCHES_AHEAD = 2
};

/*
 * Starting MPI is most of a short launch, and leaves a core idle, as compiling does. So up to
 * RL_LAUNCHES_AHEAD later ones may be started early, even before their program is built. Only
 * mpirun starts; after rl_run_warm_up the ranks go on to the end of MPI_Init. There they sleep
 * until the run is given to rl_launch as launch->ahead, so no case runs unwatched or beside
 * another. NULL if this launch must wait for its turn.
 */
struct rl_run *rl_launch_ahead(const struct rl_launch *launch, const rl_scratch *scratch);
void rl_run_warm_up(struct rl_run *run);
void rl_run_free(struct rl_run *run);

/* An observer's `sampled` that ends a run once it has failed. */
enum rl_run_action rl_stop_when_failed(void *context, const struct rl_model *model);

/* Like `first`, but for the command: with its input again, and with its files set aside. */
struct rl_launch rl_launch_again(const struct rl_launch *first);

#endif
