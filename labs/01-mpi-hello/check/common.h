/* Arithmetic that a driver does and its judge must repeat. */
#ifndef COMMON_H
#define COMMON_H

/* The order of hits matters, so one rank cannot play both sides' turns in a batch. */
static inline int after_hit(int ball, int spin)
{
    return (ball * 7 + spin) % 9973;
}

static inline double smoothed(const double *cells, int i)
{
    return (cells[i - 1] + cells[i] + cells[i + 1]) / 3;
}

#endif
