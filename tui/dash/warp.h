/* One warp's addresses, over the sectors of global memory or the banks of shared memory. */
#ifndef RL_DASH_WARP_H
#define RL_DASH_WARP_H

#include "dash/widgets.h"
#include "trace/record.h"

enum {
    WARP_ROWS = 6
};

/* `request` may be NULL. */
void draw_warp(struct canvas *canvas, struct rect room, const struct rl_warp_record *request);

#endif
