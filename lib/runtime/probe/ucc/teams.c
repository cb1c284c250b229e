/* The making and the end of a UCC team. */
#include "probe/core/directory.h"
#include "probe/core/handles.h"
#include "probe/core/idle.h"
#include "probe/ucc/library.h"

#include <ranklab/random.h>

struct team {
    struct rl_handle handle;
    bool in_the_making;
    uint64_t channel;
};

static struct rl_handles teams;

void rl_ucc_require_ready(ucc_team_h team, uint32_t site)
{
    const struct team *known = rl_handle_find(&teams, team);
    if (known != NULL && known->in_the_making)
        rl_refuse(site, "call-order",
                  "ucc_team_create_post only starts the work. Call ucc_team_create_test, with "
                  "ucc_context_progress in between, until it no longer gives UCC_INPROGRESS.",
                  "a team is used before it is ready");
}

uint64_t rl_ucc_channel_of(ucc_team_h team)
{
    const struct team *known = rl_handle_find(&teams, team);
    return known != NULL ? known->channel : RL_CHANNEL_UNKNOWN;
}

int rl_ucc_rank_at(uint64_t channel, uint64_t place)
{
    return rl_owner_of(RL_API_UCC, rl_mix(channel, place));
}

/* UCC does not say who is in a team. Those of all ranks are made in the same order by each. */
static uint64_t open_channel(const ucc_team_params_t *params)
{
    static _Atomic uint64_t count;
    const struct rl_block_setup *setup = &rl_own_block->setup;
    if (!rl_strict() || !(params->mask & UCC_TEAM_PARAM_FIELD_OOB) ||
        params->oob.n_oob_eps != (uint32_t)setup->world)
        return RL_CHANNEL_UNKNOWN;
    const uint64_t channel = rl_mix(++count, RL_API_UCC);
    struct rl_rank_set everyone = {0};
    for (int rank = 0; rank < setup->world; rank++)
        rl_rank_set_add(&everyone, rank);
    rl_open_channel(channel, &everyone);
    rl_claim_name(RL_API_UCC, rl_mix(channel, params->oob.oob_ep));
    return channel;
}

/* A call is noted once, when it has stopped saying "in progress". */
static ucc_status_t note(ucc_status_t status, const char *name, const void *caller)
{
    static __thread uint32_t spins;
    if (!is_programs_call())
        return status;
    if (status == UCC_INPROGRESS)
        rl_idle(rl_site(RL_API_UCC, name, caller), &spins);
    else
        rl_note_call(rl_site(RL_API_UCC, name, caller), NULL, false);
    return status;
}

static struct team *team_at(ucc_team_h handle)
{
    return rl_handle_at(&teams, handle, sizeof(struct team));
}

ucc_status_t ucc_team_create_post(ucc_context_h *contexts, uint32_t num_contexts,
                                  const ucc_team_params_t *team_params, ucc_team_h *new_team)
{
    const uint64_t members =
        UCC_TEAM_PARAM_FIELD_OOB | UCC_TEAM_PARAM_FIELD_EP_MAP | UCC_TEAM_PARAM_FIELD_TEAM_SIZE;
    const uint64_t channel = is_programs_call() ? open_channel(team_params) : RL_CHANNEL_UNKNOWN;
    const ucc_status_t status =
        REAL(ucc_team_create_post)(contexts, num_contexts, team_params, new_team);
    if (status == UCC_ERR_INVALID_PARAM && is_programs_call() && !(team_params->mask & members))
        rl_refuse(rl_site(RL_API_UCC, __func__, RL_CALLER()), "invalid-argument",
                  "UCC reads only the fields whose bits are in `mask`. Fill in `oob`, and set "
                  "UCC_TEAM_PARAM_FIELD_OOB.",
                  "the parameters of this team do not say who is in it");
    if (status == UCC_OK && rl_recording()) {
        team_at(*new_team)->in_the_making = true;
        team_at(*new_team)->channel = channel;
    }
    return note(status, __func__, RL_CALLER());
}

ucc_status_t ucc_team_create_test(ucc_team_h team)
{
    const ucc_status_t status = REAL(ucc_team_create_test)(team);
    if (status != UCC_INPROGRESS && rl_recording())
        team_at(team)->in_the_making = false;
    return note(status, __func__, RL_CALLER());
}

ucc_status_t ucc_team_destroy(ucc_team_h team)
{
    const uint64_t channel = rl_ucc_channel_of(team);
    const ucc_status_t status = REAL(ucc_team_destroy)(team);
    if (status == UCC_OK && channel != RL_CHANNEL_UNKNOWN)
        rl_close_channel(channel);
    return note(status, __func__, RL_CALLER());
}
