/* How long a run took. */
#include "base/clock.h"
#include "model/model.h"
#include "sim/machine.h"

double rl_model_real_seconds(const struct rl_model *model)
{
    return (double)(model->time - MIN(model->start_time, model->time)) / RL_SECOND;
}

struct rl_modelled_time rl_model_modelled_time(const struct rl_model *model)
{
    struct rl_modelled_time whole = {
        .is_known = model->ranks > model->switches, .is_counted = true, .uses_mpi = true};
    rl_time began = RL_SIM_NEVER, ended = 0;
    for (int rank = 0; rank < model->ranks; rank++) {
        const struct rl_span_record *span = &model->processes[rank].span;
        if (model->processes[rank].is_switch)
            continue;
        whole.is_known &= span->head.kind == RL_REC_SPAN;
        whole.is_counted &= span->is_counted != 0;
        whole.uses_mpi &= span->uses_mpi != 0;
        began = MIN(began, span->began);
        ended = MAX(ended, span->ended);
    }
    whole.seconds = rl_seconds_of(ended - MIN(began, ended));
    return whole;
}
