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
//> begin

/* Adds 1 to the counter and returns what it held before, in a step that nobody can come between. */
static uint64_t draw(rl_station *s, struct remote board)
{
    struct fi_context context;
    const uint64_t one = 1, place = board.start + offsetof(struct board, next_job);
    uint64_t job;
    POST(s, fi_fetch_atomic(s->ep, &one, 1, NULL, &job, NULL, s->peers[0], place, board.key,
                            FI_UINT64, FI_SUM, &context));
    next_completion(s);
    return job;
}
//> end

void work_off(rl_station *s, struct remote board, uint64_t jobs)
{
    //> begin
    uint64_t sum = 0;
    for (uint64_t job = draw(s, board); job < jobs; job = draw(s, board))
        sum += do_job(job);

    /* One addition at the end spares the network one for each job. */
    struct fi_context context;
    const uint64_t place = board.start + offsetof(struct board, total);
    POST(s, fi_atomic(s->ep, &sum, 1, NULL, s->peers[0], place, board.key, FI_UINT64, FI_SUM,
                      &context));
    next_completion(s);
    //| /* Your code goes here. */
    //> end
}
