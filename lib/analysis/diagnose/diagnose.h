/* From the state of a run to its findings. */
#ifndef RL_DIAGNOSE_DIAGNOSE_H
#define RL_DIAGNOSE_DIAGNOSE_H

#include "diagnose/finding.h"

/* All findings of a run that has ended, causes ahead of their effects. */
GPtrArray *rl_diagnose(const struct rl_model *model);

/* The checks that did not apply to a run, each as "WHAT, since WHY". The texts are constants. */
GPtrArray *rl_checks_off(const struct rl_model *model);

enum rl_run_health {
    RL_NOT_FAILED,
    RL_FAILED_STILL_RUNNING, /* it has failed, though some ranks could still add to the picture */
    RL_FAILED_ALL_STOPPED,   /* it has failed, and no rank is left running */
};

enum rl_run_health rl_run_health_of(const struct rl_model *model);

/* Ranks are stuck only because wildcards await the senders that a long seed names. */
bool rl_is_held_by_seed(const struct rl_model *model);

/* Where each rank is, if all have been waiting or polling in vain for a while. Else NULL. */
struct rl_finding *rl_stall(const struct rl_model *model);

/* A modelled machine has nothing more to do, though some rank has not ended. Else NULL. */
struct rl_finding *rl_modelled_standstill(const struct rl_model *model);

/* The finding for a source file or a folder that did not build, from the compiler's log. */
struct rl_finding *rl_build_failure(const char *path, const char *log, bool is_stage);

/* As much of a compiler's log as fits on a screen. */
char *rl_abridge_log(const char *log);

/* The rest is shared inside lib/analysis/diagnose. */

/* Adds what the ranks reported and how they ended. */
void rl_add_faults(const struct rl_model *model, GPtrArray *findings);

/* Those that the checker has found after the ranks had gone on, and that hide all others. */
GPtrArray *rl_cause_findings(const struct rl_model *model);

/* Those faults that did not stop the run, such as races. */
GPtrArray *rl_latent_findings(const struct rl_model *model);

/* The innermost frame of a fault that is in the program's own source. */
const struct rl_site *rl_fault_site(const struct rl_model *model, const struct rl_fault *fault);

/* It has ended in a way that leaves the others with no hope of finishing. */
bool rl_ended_fatally(const struct rl_process *process);

struct rl_finding *rl_deadlock(const struct rl_model *model);
struct rl_finding *rl_collective_mismatch(const struct rl_model *model);
struct rl_finding *rl_file_mismatch(const struct rl_model *model);

/* For a collective that some rank leaves out, or makes another in place of. NULL if none is a
 * file's. */
const char *rl_advice_on_file_call(const char *call);
const char *rl_advice_on_file_calls(const char *call, const char *other);

struct rl_finding *rl_unreceived(const struct rl_model *model);
struct rl_finding *rl_unreceived_finding(int from, int to, uint64_t tag);
struct rl_finding *rl_out_of_time(const struct rl_model *model, const struct rl_fault *time_up);

#endif
