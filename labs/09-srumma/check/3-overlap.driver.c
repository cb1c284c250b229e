#include "common.h"

/* The student may copy a slot or swap the two, so each is known by its room. */
static struct slot both[2];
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

static struct slot *known_as(const struct slot *slot)
{
    rl_rig_expect(slot->room_a == both[0].room_a || slot->room_a == both[1].room_a,
                  "a fetch is given a slot that is not one of the two",
                  "Only slots[0] and slots[1] have room for the pieces.");
    return &both[slot->room_a == both[1].room_a];
}

void start_fetch(const struct job *job, const struct task *task, struct slot *slot)
{
    expect_listed(job, task);
    struct slot *known = known_as(slot);
    rl_rig_expect(
        known->awaited == NULL, "start_fetch is given a slot whose fetch is not finished",
        "A slot holds one task at a time: start, finish, multiply, and then start again.");
    known->awaited = task;
    known->a = start_piece(job, &job->a, task->a, known->room_a, &known->requests[0]);
    known->b = start_piece(job, &job->b, task->b, known->room_b, &known->requests[1]);
    *slot = *known;
}

void finish_fetch(const struct job *job, struct slot *slot)
{
    struct slot *known = known_as(slot);
    for (int i = 0; known->awaited != NULL && i < 2; i++)
        wait_for(job->worker, known->requests[i]);
    known->awaited = NULL;
    *slot = *known;
}

static bool needs_a_get(const struct job *job, const struct task *task)
{
    return !is_own(job, task->a) || !is_own(job, task->b);
}

/* The judge learns, of each product, whether it needed a get and whether another was on its way. */
static void note_product(const struct job *job, const struct task *task, const double *a,
                         const double *b)
{
    for (const struct slot *slot = both; slot < both + 2; slot++) {
        const bool filling = slot->awaited != NULL && a == slot->a && b == slot->b;
        rl_rig_expect(!filling || slot->awaited == task,
                      "multiply_add reads a slot that has been given over to another task",
                      "Start the next task's fetch in the other slot, and multiply from this one.");
        rl_rig_expect(!filling || !needs_a_get(job, task),
                      "a task is multiplied before finish_fetch has waited for its pieces",
                      "Until a get is complete, its buffer may hold anything.");
    }
    if (products == rl_count("fetched"))
        return;
    rl_ints("fetched")[products] = needs_a_get(job, task);
    rl_ints("covered")[products++] = both[0].awaited != NULL || both[1].awaited != NULL;
}

static void run(struct setting *setting)
{
    struct slot slots[2] = {{.room_a = setting->a.room, .room_b = setting->b.room},
                            {.room_a = room_for_piece(), .room_b = room_for_piece()}};
    memcpy(both, slots, sizeof both);
    products = 0;
    run_overlapped(&setting->job, slots);
    rl_rig_expect(both[0].awaited == NULL && both[1].awaited == NULL,
                  "run_overlapped returns with a fetch still on its way",
                  "Each start_fetch needs its finish_fetch.");
    free(both[1].room_a);
    free(both[1].room_b);
}

int main(void)
{
    on_product = note_product;
    return drive(run);
}
