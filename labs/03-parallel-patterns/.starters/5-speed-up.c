/*
 * Stage 3.5: speed-up. `one` is a program's time on 1 rank, and `many` its time for the same work
 * on 2 or more. Fractions run from 0 to 1; they are not percentages.
 */
#include "lab.h"

double speed_up(struct sample one, struct sample many)
{
    return 0;
}

double efficiency(struct sample one, struct sample many)
{
    return 0;
}

/* The speed-up on `ranks` ranks, if the fraction `serial` of the time on one rank is serial. */
double amdahl(double serial, int ranks)
{
    return 0;
}

/* The scaled speed-up, if the fraction `serial` of the time on all `ranks` ranks is serial. */
double gustafson(double serial, int ranks)
{
    return 0;
}

/* The `serial` for which Amdahl's law gives exactly the speed-up that was measured. */
double serial_fraction(struct sample one, struct sample many)
{
    return 0;
}
