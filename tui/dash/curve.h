/* Lines at any angle, drawn in Braille dots: eight to a cell. */
#ifndef RL_DASH_CURVE_H
#define RL_DASH_CURVE_H

#include "dash/canvas.h"

struct curve {
    struct point from;
    struct point to;
    double bend_x; /* how many cells its middle is off the straight line */
    double bend_y;
};

/* With one dot in every `spacing`. It leaves arrowheads of its own ink alone. */
void draw_curve(struct canvas *canvas, struct curve curve, int spacing, enum ink ink);
void draw_arrowhead(struct canvas *canvas, struct curve curve, enum ink ink);

#endif
