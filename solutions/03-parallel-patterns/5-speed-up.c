/*
 * Stage 3.5: speed-up. `one` is a program's time on 1 rank, and `many` its time for the same work
 * on 2 or more. Fractions run from 0 to 1; they are not percentages.
 */
#include "lab.h"

double speed_up(struct sample one, struct sample many)
{
    //> begin
    return one.seconds / many.seconds;
    //| return 0;
    //> end
}

double efficiency(struct sample one, struct sample many)
{
    //> begin
    return speed_up(one, many) / many.ranks;
    //| return 0;
    //> end
}

/* The speed-up on `ranks` ranks, if the fraction `serial` of the time on one rank is serial. */
double amdahl(double serial, int ranks)
{
    //> begin
    return 1 / (serial + (1 - serial) / ranks);
    //| return 0;
    //> end
}

/* The scaled speed-up, if the fraction `serial` of the time on all `ranks` ranks is serial. */
double gustafson(double serial, int ranks)
{
    //> begin
    return serial + (1 - serial) * ranks;
    //| return 0;
    //> end
}

/* The `serial` for which Amdahl's law gives exactly the speed-up that was measured. */
double serial_fraction(struct sample one, struct sample many)
{
    //> begin
    /* Solve 1 / S = f + (1 - f) / P for f. */
    const double share = 1.0 / many.ranks;
    return (1 / speed_up(one, many) - share) / (1 - share);
    //| return 0;
    //> end
}
