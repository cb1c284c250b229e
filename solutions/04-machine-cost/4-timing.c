/*
 * Stage 4.4: time a message. Return the seconds that one message of `bytes` takes, one way, to
 * within 2%. Only rank 0 calls this; the other rank answers every round_trip.
 */
#include "lab.h"

double message_time(int bytes)
{
    //> begin
    const int trips = 1000;

    /* The first trip pays for connecting and for cold caches, so it is not timed. */
    round_trip(bytes);

    /* One trip may be shorter than a tick of the clock, but a thousand are not. */
    const double start = now();
    for (int i = 0; i < trips; i++)
        round_trip(bytes);
    return (now() - start) / trips / 2;
    //| return 0;
    //> end
}
