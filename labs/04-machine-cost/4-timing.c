/*
 * Stage 4.4: time a message. Return the seconds that one message of `bytes` takes, one way, to
 * within 2%. Only rank 0 calls this; the other rank answers every round_trip.
 */
#include "lab.h"

double message_time(int bytes)
{
    return 0;
}
