#include "common.h"

static struct slot *both;
static size_t products;

static const double *start_piece(const struct job *job, const struct matrix *matrix,
                                 struct piece piece, double *room, ucs_status_ptr_t *request)
{
    *request = is_own(job, piece) ? NULL : issue_get(matrix, piece, room);
    return is_own(job, piece) ? matrix->own + piece.offset : room;
}

static void expect_listed(const struct job *job, const struct task *task)
{
    const uintptr_t beyond = (uintptr_t)task - (uintptr_t)(job->tasks + job->task_count);
    rl_rig_expect(beyond >= 2 * sizeof *task, "a task past the end of job->tasks is used",
                  "The last task has no next one to fetch.");
}

void start_fetch(const struct job *job, const struct task *task, struct slot *slot)
{
    RL_STEP();
    expect_listed(job, task);
    rl_rig_expect(slot == &both[0] || slot == &both[1],
                  "start_fetch is given a slot that is not one of the two",
                  "Pass &slots[0] or &slots[1]. A copy of a slot shares its room.");
    rl_rig_expect(
        slot->awaited == NULL, "start_fetch is given a slot whose fetch is not finished",
        "A slot holds one task at a time: start, finish, multiply, and then start again.");
    slot->awaited = task;
    slot->a = start_piece(job, &job->a, task->a, slot->room_a, &slot->requests[0]);
    slot->b = start_piece(job, &job->b, task->b, slot->room_b, &slot->requests[1]);
}

void finish_fetch(const struct job *job, struct slot *slot)
{
    RL_STEP();
    for (int i = 0; slot->awaited != NULL && i < 2; i++)
        wait_for(job->worker, slot->requests[i]);
    slot->awaited = NULL;
}

static bool needs_a_get(const struct job *job, const struct task *task)
{
    return !is_own(job, task->a) || !is_own(job, task->b);
}

/* The judge learns, of each product, whether it needed a get and whether another was on its way. */
static void note_product(const struct job *job, const struct task *task)
{
    for (int i = 0; i < 2; i++)
        rl_rig_expect(both[i].awaited != task || !needs_a_get(job, task),
                      "a task is multiplied before finish_fetch has waited for its pieces",
                      "Until a get is complete, its buffer may hold anything.");
    if (products == rl_count("fetched"))
        return;
    rl_ints("fetched")[products] = needs_a_get(job, task);
    rl_ints("covered")[products++] = both[0].awaited != NULL || both[1].awaited != NULL;
}

static void run(struct setting *setting)
{
    struct slot slots[2] = {{.room_a = setting->a.room, .room_b = setting->b.room},
                            {.room_a = room_for_piece(), .room_b = room_for_piece()}};
    both = slots;
    products = 0;
    run_overlapped(&setting->job, slots);
    rl_rig_expect(slots[0].awaited == NULL && slots[1].awaited == NULL,
                  "run_overlapped returns with a fetch still on its way",
                  "Each start_fetch needs its finish_fetch.");
    both = NULL;
    free(slots[1].room_a);
    free(slots[1].room_b);
}

int main(void)
{
    on_product = note_product;
    return drive(run);
}
