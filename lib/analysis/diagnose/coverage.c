/* What a run could not have found, so that its silence is not taken for more than it is. */
#include "diagnose/diagnose.h"

static bool any_rank_has(const struct rl_model *model, uint32_t flags)
{
    for (int rank = 0; rank < model->ranks; rank++)
        if (model->processes[rank].state.flags & flags)
            return true;
    return false;
}

/* A script's own process has no sanitizer, but the program that it starts raises the flag. */
static bool any_rank_lacks(const struct rl_model *model, uint32_t flag)
{
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_process *process = &model->processes[rank];
        if (!process->is_switch &&
            (process->state.flags & (RL_STATE_PROBED | flag)) == RL_STATE_PROBED)
            return true;
    }
    return false;
}

static const char *missing_sanitizers(const struct rl_model *model)
{
    const bool lacks_address = any_rank_lacks(model, RL_STATE_ADDRESS_SANITIZER);
    const bool lacks_undefined = any_rank_lacks(model, RL_STATE_UNDEFINED_SANITIZER);
    if (rl_model_uses(model, RL_API_CUDA) && lacks_address)
        return "overruns and undefined behaviour in host code, since CUDA is built with no "
               "sanitizers";
    if (model->machine != NULL && (lacks_address || lacks_undefined))
        return "memory overruns and undefined behaviour, since a modelled run has no sanitizers";
    if (lacks_address)
        return "memory overruns and undefined behaviour, since the program was prebuilt with no "
               "sanitizers (give ranklab its source or its folder)";
    if (rl_model_uses(model, RL_API_CUDA))
        return "overruns and undefined behaviour in the host code of .cu files, since CUDA is "
               "built with no sanitizers";
    if (lacks_undefined)
        return "undefined behaviour, since the program was prebuilt without -fsanitize=undefined";
    return NULL;
}

static bool communicates(const struct rl_model *model)
{
    return rl_model_uses(model, RL_API_MPI) || rl_model_uses(model, RL_API_UCP) ||
           rl_model_uses(model, RL_API_OFI);
}

/* What takes the compiler's help. */
static const char *unknown_variables(const struct rl_model *model)
{
#define ACCESSES "early uses of a pending buffer, races with a rank's own loads and stores"
#define TYPES "buffers' C types and unset data"
    if (!model->strict || !communicates(model))
        return NULL;
    const bool has_datatypes = rl_model_uses(model, RL_API_MPI);
    const bool is_unchecked = any_rank_lacks(model, RL_STATE_CHECKED_BUILD);
    if (is_unchecked && rl_model_uses(model, RL_API_CUDA))
        return has_datatypes ? ACCESSES ", " TYPES ", since the program uses CUDA"
                             : ACCESSES ", since the program uses CUDA";
    if (is_unchecked && has_datatypes)
        return ACCESSES ", " TYPES
                        ", since the program was prebuilt (give ranklab its source file)";
    if (is_unchecked)
        return ACCESSES ", since the program was prebuilt (give ranklab its source file)";
    if (has_datatypes && any_rank_has(model, RL_STATE_VARIABLES_UNREAD))
        return "buffers' C types and unset local variables, since a rank could not load libdw";
    return NULL;
}

static const char *unfollowed_calls(const struct rl_model *model)
{
    if (model->ranks > 0 && !any_rank_has(model, UINT32_MAX))
        return "everything but the exit status, since ranklab's probe was not loaded (is the "
               "program linked statically?)";
    if (any_rank_has(model, RL_STATE_BYPASSED))
        return "deadlocks, types, collectives, windows, races, leaks and pending buffers, since "
               "the "
               "program is "
               "linked to MPI's PMPI_ names or its Fortran bindings, which ranklab cannot see";
    if (any_rank_has(model, RL_STATE_UNMODELLED | RL_STATE_ENVELOPES_FULL))
        return "deadlocks and unreceived messages, since a rank had more operations "
               "or tags than ranklab follows, or a call that it cannot follow";
    return NULL;
}

static const char *unchecked_threads(const struct rl_model *model)
{
#define RACES "races among threads, since "
    static const char *const gaps[] = {
        [RL_THREADS_PREBUILT] = RACES "the program was prebuilt (give ranklab its source or its "
                                      "folder)",
        [RL_THREADS_WITH_CUDA] = RACES "the program uses CUDA",
        [RL_THREADS_ON_HOSTS] = RACES "the ranks are on several hosts (run it on one)",
        [RL_THREADS_FOREIGN] = RACES "the program uses <threads.h>, or OpenMP's `target`, `teams`, "
                                     "`scope` or `detach`",
        [RL_THREADS_NO_ARCHER] = RACES "LLVM's OpenMP runtime is missing (install libomp-dev, or "
                                       "run `make stack`)",
        [RL_THREADS_NO_DETECTOR] = RACES "the program cannot be built or started with gcc's "
                                         "ThreadSanitizer here",
        [RL_THREADS_AFTER_FAILURE] = RACES "the run had failed already",
        [RL_THREADS_CUT_SHORT] = "some " RACES "the run that looks for them failed or reached a "
                                 "limit"};
    return model->thread_coverage < G_N_ELEMENTS(gaps) ? gaps[model->thread_coverage] : NULL;
}

GPtrArray *rl_checks_off(const struct rl_model *model)
{
    GPtrArray *off = g_ptr_array_new();
    const bool is_lone_gpu = !communicates(model) && rl_model_uses(model, RL_API_CUDA);
#define STRICT_CHECKS "latent deadlocks, types, pending buffers, stale handles, races and leaks"
    if (model->machine != NULL)
        g_ptr_array_add(off, STRICT_CHECKS ", since --machine was given");
    else if (model->ranks > 0 && !model->strict && !is_lone_gpu)
        g_ptr_array_add(off, STRICT_CHECKS ", since --no-strict was given");
    const char *const gaps[] = {missing_sanitizers(model), unknown_variables(model),
                                unfollowed_calls(model), unchecked_threads(model),
                                model->checks_stopped};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++)
        if (gaps[i] != NULL)
            g_ptr_array_add(off, (void *)gaps[i]);
    if (model->strict && any_rank_has(model, RL_STATE_THREAD_MULTIPLE))
        g_ptr_array_add(off, "window locks, the order of wildcards and some types, since MPI was "
                             "started with MPI_THREAD_MULTIPLE");
    if (any_rank_has(model, RL_STATE_FILES_UNFOLLOWED))
        g_ptr_array_add(off, "some calls on files, since they had more pieces than ranklab "
                             "follows, or a view that is not \"native\"");
    return off;
}
