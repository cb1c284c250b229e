/* The selected rank's latest call, opened to the calls and operations beneath it. */
#ifndef RL_DASH_CALL_H
#define RL_DASH_CALL_H

#include "dash/dash.h"

/* `first` is the row to start from, and is kept within range. */
void draw_call(const struct scene *scene, int *first, struct rect room);

/* Adds to the line of one of the selected rank's operations where its message's other end is. */
void put_other_end(const struct scene *scene, struct rect *line, const struct rl_op *op);

#endif
