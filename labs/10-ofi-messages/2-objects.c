/*
 * Stage 10.2: the objects. s->info holds what fi_getinfo found. Every rank calls each function.
 * The check sends messages through your endpoint in between.
 */
#include "lab.h"

/* Sets s->fabric, s->domain, s->av, s->cq and s->ep, and leaves the endpoint ready for use. */
void open_objects(rl_station *s)
{
    /* Your code goes here. */
}

/* Closes all five. The caller frees s->info. */
void close_objects(rl_station *s)
{
    /* Your code goes here. */
}
