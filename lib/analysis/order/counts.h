/*
 * Messages in flight, from the counts in the latest snapshots. Those stay exact when events are
 * dropped, so a hang can be proved in any run. Each `sent` is one of the envelopes of `from`.
 */
#ifndef RL_ORDER_COUNTS_H
#define RL_ORDER_COUNTS_H

#include "model/model.h"

/* Each of these three is also true if the counts cannot be relied on. */
bool rl_has_message_for(const struct rl_model *model, int from, int to,
                        const struct rl_op *receive);
bool rl_has_receive_for(const struct rl_model *model, int from, const struct rl_op *send);
bool rl_has_signal_for(const struct rl_model *model, int to, const struct rl_op *await);

/* Some have not been received, though they must be. */
bool rl_is_outstanding(const struct rl_model *model, int from, const struct rl_envelope *sent);

/* The same, even if each pending receive that could take one has done so. */
bool rl_is_unclaimed(const struct rl_model *model, int from, const struct rl_envelope *sent);

/* Those to `to` with this channel and tag, where receives name no sender. Adds to `senders`. */
int64_t rl_count_untaken(const struct rl_model *model, int to, const struct rl_envelope *like,
                         struct rl_rank_set *senders);

#endif
