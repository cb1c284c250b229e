#include "common.h"

static const double *piece_of(const struct job *job, const struct matrix *matrix,
                              struct piece piece, double *room)
{
    if (is_own(job, piece))
        return matrix->own + piece.offset;
    const double *at = reach_piece(job, matrix, piece, room);
    rl_rig_expect(at != NULL, "reach_piece returns NULL",
                  "Where ucp_rkey_ptr gives no pointer, fall back on get_piece.");
    *rl_ints("words in room") += at == room ? piece.words : 0;
    return at;
}

static void run(struct setting *setting)
{
    const struct job *job = &setting->job;
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        const double *a = piece_of(job, &job->a, task->a, setting->a.room);
        multiply_add(job, task, a, piece_of(job, &job->b, task->b, setting->b.room));
    }
}

int main(void)
{
    return drive(run);
}
