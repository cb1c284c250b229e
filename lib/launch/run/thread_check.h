/*
 * Races among a rank's threads. ThreadSanitizer finds them, with Archer to tell it of OpenMP. It
 * cannot share a program with AddressSanitizer, so this takes a second build and a second launch,
 * whose findings join the first's model and trace.
 */
#ifndef RL_RUN_THREAD_CHECK_H
#define RL_RUN_THREAD_CHECK_H

#include "ranks/plan.h"

struct rl_thread_check {
    enum rl_thread_coverage obstacle; /* why there is to be no second launch, if it is known */
    bool is_required;                 /* it is the machine's fault if that cannot be made */

    /* Builds the program for the detector, and puts it in `launch`. No command if it does not. */
    bool (*prepare)(void *context, struct rl_launch *launch, GError **error);
    void *context;
};

/* By what the program and its own libraries call. `libraries` may be NULL. */
bool rl_has_threads(const char *program, char *const *libraries);

/* What about such a program or this machine keeps the detector from it, if anything. */
enum rl_thread_coverage rl_thread_check_obstacle(const char *program, char *const *libraries);

/* Once the first launch has ended, and before its trace does. */
struct rl_run;
bool rl_check_threads(struct rl_run *first, GError **error);

#endif
