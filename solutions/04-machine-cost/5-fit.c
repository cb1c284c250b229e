/*
 * Stage 4.5: fit the line. Find the t_s and t_w for which t_s + bytes * t_w fits the samples best,
 * by least squares of the relative errors. There are at least two samples, of different sizes.
 */
#include "lab.h"

struct cost fit_cost(const struct sample *samples, int count)
{
    //> begin
    double w = 0, wm = 0, wt = 0, wmm = 0, wmt = 0;
    for (int i = 0; i < count; i++) {
        const double m = samples[i].bytes, t = samples[i].seconds;
        /* Without this, a wobble in the largest message would swamp all the small ones. */
        const double weight = 1 / (t * t);
        w += weight;
        wm += weight * m;
        wt += weight * t;
        wmm += weight * m * m;
        wmt += weight * m * t;
    }
    const double t_w = (w * wmt - wm * wt) / (w * wmm - wm * wm);
    return (struct cost){.t_s = (wt - t_w * wm) / w, .t_w = t_w};
    //| return (struct cost){.t_s = 0, .t_w = 0};
    //> end
}
