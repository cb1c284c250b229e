#include "dash/curve.h"

#include <math.h>

#define BRAILLE 0x2800U
#define ARROWHEAD_PLACE 0.6
enum {
    DOTS_ACROSS = 2,
    DOTS_DOWN = 4
};

static struct point dot_along(struct curve curve, double share)
{
    const double bend = 4 * share * (1 - share);
    const double x = curve.from.x + share * (curve.to.x - curve.from.x) + bend * curve.bend_x;
    const double y = curve.from.y + share * (curve.to.y - curve.from.y) + bend * curve.bend_y;
    return (struct point){MAX((int)((x + 0.5) * DOTS_ACROSS), 0),
                          MAX((int)((y + 0.5) * DOTS_DOWN), 0)};
}

static struct point cell_of(struct point dot)
{
    return (struct point){dot.x / DOTS_ACROSS, dot.y / DOTS_DOWN};
}

static void put_dot(struct canvas *canvas, struct point dot, enum ink ink)
{
    static const gunichar bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    struct cell *cell = cell_at(canvas, cell_of(dot));
    if (cell == NULL)
        return;
    const bool has_dots = (cell->letter & ~0xffU) == BRAILLE;
    if (cell->ink != ink || has_dots)
        *cell = (struct cell){(cell->ink == ink ? cell->letter : BRAILLE) |
                                  bits[dot.y % DOTS_DOWN][dot.x % DOTS_ACROSS],
                              0, ink};
}

void draw_curve(struct canvas *canvas, struct curve curve, int spacing, enum ink ink)
{
    /* Always from the same end, so that a link and its reverse share their dots. */
    if (curve.from.y > curve.to.y || (curve.from.y == curve.to.y && curve.from.x > curve.to.x))
        curve = (struct curve){curve.to, curve.from, curve.bend_x, curve.bend_y};
    const double across = (abs(curve.to.x - curve.from.x) + 2 * fabs(curve.bend_x)) * DOTS_ACROSS;
    const double down = (abs(curve.to.y - curve.from.y) + 2 * fabs(curve.bend_y)) * DOTS_DOWN;
    const int dots = (int)MAX(across, down) + 1;
    for (int i = 0; i <= dots; i += spacing)
        put_dot(canvas, dot_along(curve, (double)i / dots), ink);
}

void draw_arrowhead(struct canvas *canvas, struct curve curve, enum ink ink)
{
    const int across = curve.to.x - curve.from.x, down = 2 * (curve.to.y - curve.from.y);
    const gunichar sideways = across > 0 ? U'▶' : U'◀', upright = down > 0 ? U'▼' : U'▲';
    put_letter(canvas, cell_of(dot_along(curve, ARROWHEAD_PLACE)),
               abs(across) > abs(down) ? sideways : upright, ink);
}
