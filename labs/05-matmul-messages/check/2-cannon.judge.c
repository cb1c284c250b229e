#include "lines.h"
#include "matrices.h"

void rl_judge_prepare(rl_case *c)
{
    const struct shape shape = regular_shape(c, 2);
    rl_describe(c, "a %d by %d grid, s = %d", shape.rows, shape.columns, c->size);
    tell_shape(c, shape);
    deal_squares(c, shape.rows);
}

void rl_judge_assess(rl_case *c)
{
    const struct shape shape = regular_shape(c, 2);
    rl_compare_answers(c);
    require_lines(c, shape, "A's blocks move along the rows, and B's along the columns.");
    require_cannon(c, shape, c->size * c->size);
}
