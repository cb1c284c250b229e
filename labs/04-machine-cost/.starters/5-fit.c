/*
 * Stage 4.5: fit the line. Find the t_s and t_w for which t_s + bytes * t_w fits the samples best,
 * by least squares of the relative errors. There are at least two samples, of different sizes.
 */
#include "lab.h"

struct cost fit_cost(const struct sample *samples, int count)
{
    return (struct cost){.t_s = 0, .t_w = 0};
}
