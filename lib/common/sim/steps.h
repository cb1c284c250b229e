/* What the simulator's files share. */
#ifndef RL_SIM_STEPS_H
#define RL_SIM_STEPS_H

#include "sim/sim.h"

static inline void rl_go_on(struct rl_sim *sim, struct rl_sim_op *op, enum rl_sim_step step,
                            rl_time time)
{
    op->step = step;
    rl_schedule(&sim->events, &sim->arena, &op->event, time);
}

/* `whole` goes on with its own step once all its parts are complete. */
struct rl_sim_op *rl_new_part(struct rl_sim *sim, struct rl_sim_op *whole);

/* transfers.c. Each has `op` go on with `step` when the bytes are there. ---------------------- */

void rl_transfers_begin(struct rl_sim *sim);

/* In order with all else that `from` sends to `to`. */
void rl_carry_request(struct rl_sim *sim, struct rl_sim_op *op, int from, int to, uint64_t bytes,
                      enum rl_sim_step step);

/* Data that `to` has asked for, which holds no request up. */
void rl_carry_reply(struct rl_sim *sim, struct rl_sim_op *op, int from, int to, uint64_t bytes,
                    enum rl_sim_step step);

void rl_carry_along(struct rl_sim *sim, struct rl_sim_op *op, const struct rl_route *route,
                    uint64_t bytes, enum rl_sim_step step);

void rl_enter_lane(struct rl_sim *sim, struct rl_sim_op *op);
void rl_transfer_has_left(struct rl_sim *sim, struct rl_sim_op *op);

/* messages.c --------------------------------------------------------------------------------- */

void rl_messages_begin(struct rl_sim *sim);
void rl_message_leaves(struct rl_sim *sim, struct rl_sim_op *send);
bool rl_message_arrives(struct rl_sim *sim, struct rl_sim_op *send); /* false if unexpected */
void rl_receive_is_posted(struct rl_sim *sim, struct rl_sim_op *receive);
void rl_sender_is_cleared(struct rl_sim *sim, struct rl_sim_op *send);
void rl_data_arrives(struct rl_sim *sim, struct rl_sim_op *send);

/* collectives.c ------------------------------------------------------------------------------ */

void rl_round_begins(struct rl_sim *sim, struct rl_sim_op *collective);
void rl_member_joins(struct rl_sim *sim, struct rl_sim_op *part);
void rl_part_arrives(struct rl_sim *sim, struct rl_sim_op *part);

#endif
