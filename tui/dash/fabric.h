/* A run's tree of switches, with the bytes on each link and the slots in use. */
#ifndef RL_DASH_FABRIC_H
#define RL_DASH_FABRIC_H

#include "dash/dash.h"

/*
 * A picture where that fits, and otherwise an outline, which scrolls from `first_row` to the chosen
 * rank. Sets `nodes` to where each process is, which is empty for one that is out of sight.
 */
void draw_fabric(const struct scene *scene, struct rect rect, struct rect nodes[], int *first_row);
void draw_fabric_key(struct canvas *canvas, struct rect line);

#endif
