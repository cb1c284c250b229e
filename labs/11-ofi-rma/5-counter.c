/*
 * Stage 11.5 (bonus): a remote counter. There are `jobs` jobs, numbered from 0, and `board`
 * describes a struct board in the memory of rank 0. Every rank calls this function, rank 0 too.
 *
 * Take job numbers from the board's `next_job` until none is left, and call do_job for each that
 * you get. Add your results to the board's `total`. Between them the ranks must do every job once.
 *
 * Here an atomic's completion means that it has taken effect.
 * The rule: atomics only, and each job is drawn from the counter. Leave nothing unfinished.
 */
#include "lab.h"

#include <stddef.h>

void work_off(rl_station *s, struct remote board, uint64_t jobs)
{
    /* Your code goes here. */
}
