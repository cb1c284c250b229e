/* The lines of source that sent what is in one cell of the matrix. */
#ifndef RL_DASH_SITES_H
#define RL_DASH_SITES_H

#include "dash/dash.h"

/* In a box over the foot of `rect`. */
void draw_sites(const struct scene *scene, struct rect rect, struct grouping groups,
                struct point cell, struct rl_filter filter);

#endif
