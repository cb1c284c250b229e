/*
 * Stage 9.2: fetch with get. For each of job->tasks, bring its two pieces here and call
 * multiply_add. `struct job` and `struct piece` are in lab.h.
 *
 * The rule: no messages, and from each other rank exactly the bytes of the pieces that it owns.
 */
#include "lab.h"
//> begin

/* Returns where the piece is: in this rank's own block, or in `room`. */
static const double *fetch(const struct job *job, const struct matrix *matrix, struct piece piece,
                           double *room)
{
    if (piece.owner == job->problem.rank)
        return matrix->own + piece.offset;
    const struct remote *part = &matrix->parts[piece.owner];
    const uint64_t address = part->address + piece.offset * sizeof(double);
    const size_t bytes = piece.words * sizeof(double);
    wait_for(job->worker, ucp_get_nbx(part->endpoint, room, bytes, address, part->key, NO_OPTIONS));
    return room;
}
//> end

void run_tasks(const struct job *job, double *room_a, double *room_b)
{
    //> begin
    for (int i = 0; i < job->task_count; i++) {
        const struct task *task = &job->tasks[i];
        const double *a = fetch(job, &job->a, task->a, room_a);
        const double *b = fetch(job, &job->b, task->b, room_b);
        multiply_add(job, task, a, b);
    }
    //| /* Your code goes here. */
    //> end
}
