/*
 * Stage 6.7 (bonus): a worker for each thread. Make one context for tagged messages, and `count`
 * threads that run at the same time. Thread i makes a worker of its own, calls
 * talk(context, worker, i), and destroys the worker. When all have ended, clean up the context.
 *
 * `count` is at most 8.
 */
#include "lab.h"

#include <pthread.h>

void run_threads(int count)
{
    /* Your code goes here. */
}
