/* Messages that were still on their way when every rank had finished with MPI. */
#include "diagnose/diagnose.h"
#include "order/counts.h"

static bool has_exact_counts(const struct rl_process *process)
{
    return (process->state.flags & (RL_STATE_FINALISED | RL_STATE_UNMODELLED |
                                    RL_STATE_ENVELOPES_FULL)) == RL_STATE_FINALISED;
}

static bool is_lost(const struct rl_model *model, int from, const struct rl_envelope *sent)
{
    if (sent->peer < 0 || sent->channel == RL_CHANNEL_UNKNOWN ||
        rl_model_site(model, from, sent->send_site)->api != RL_API_MPI ||
        !has_exact_counts(&model->processes[sent->peer]))
        return false;
    /* A receive that was freed or never waited for may have taken one. */
    return rl_is_unclaimed(model, from, sent);
}

static void cite(struct rl_finding *finding, const struct rl_model *model, int rank, uint32_t site,
                 const char *note)
{
    const struct rl_site *where = rl_model_site(model, rank, site);
    RL_EACH (const struct rl_place, place, finding->places)
        if (place->rank == rank && place->line == (int)rl_own_frame(where)->line)
            return;
    rl_finding_cite(finding, rank, where, note);
}

struct rl_finding *rl_unreceived_finding(int from, int to, uint64_t tag)
{
    struct rl_finding *finding = rl_finding_new(
        "unreceived-message",
        "rank %d sends rank %d a message (tag %" G_GUINT64_FORMAT ") that is never received", from,
        to, tag);
    finding->advice = g_strdup("Every send needs a receive. Check the destination, the tag, and "
                               "that both ranks go round their loops the same number of times.");
    return finding;
}

struct rl_finding *rl_unreceived(const struct rl_model *model)
{
    struct rl_finding *finding = NULL;
    int receiver = 0;
    for (int from = 0; from < model->ranks; from++) {
        RL_EACH (const struct rl_envelope, sent, model->processes[from].envelopes) {
            if (!has_exact_counts(&model->processes[from]) || !is_lost(model, from, sent))
                continue;
            if (finding == NULL) {
                receiver = sent->peer;
                finding = rl_unreceived_finding(from, receiver, sent->tag);
            }
            cite(finding, model, from, sent->send_site, NULL);
        }
    }
    if (finding != NULL)
        cite(finding, model, receiver, model->processes[receiver].state.last_site,
             "finishes without it");
    return finding;
}
