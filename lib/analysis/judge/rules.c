/* Questions about a case's steps, and the rules that several stages share. */
#include "judge/case.h"

#include <stdlib.h>
#include <string.h>

static bool is_named(const rl_step *step, rl_step_kind kind, const char *name)
{
    return step->kind == kind && (name == NULL || strcmp(step->name, name) == 0);
}

bool rl_is_students(const rl_step *step)
{
    return *step->file != '\0' && strstr(step->file, ".driver.c") == NULL &&
           strstr(step->file, "check/common.h") == NULL;
}

const rl_step *rl_first_step(const rl_case *c, int rank, rl_step_kind kind, const char *name)
{
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
        if (is_named(step, kind, name))
            return step;
    return NULL;
}

uint64_t rl_bytes_between(const rl_case *c, rl_step_kind kind, int rank, int peer)
{
    uint64_t bytes = 0;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++)
        if (step->kind == kind && step->peer == peer)
            bytes += step->bytes;
    return bytes;
}

void rl_forbid_messages(rl_case *c, const char *advice)
{
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_SEND)
        rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                  "rank %d sends a message to rank %d, and this stage allows none", step->rank,
                  step->peer);
}

void rl_forbid_one_sided(rl_case *c, const char *advice)
{
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_PUT || step->kind == RL_STEP_GET || step->kind == RL_STEP_ATOMIC ||
        is_named(step, RL_STEP_COLLECTIVE, "MPI_Win_allocate_shared"))
        rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                  "%s reaches into other ranks' memory, which this stage does not allow",
                  step->name);
}

void rl_forbid_data_collectives(rl_case *c, const char *advice)
{
    RL_EACH_STEP(c, step)
    if (step->kind == RL_STEP_COLLECTIVE && !step->manages && step->bytes > 0)
        rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                  "%s moves data among all the ranks, which this stage does not allow", step->name);
}

void rl_require_api(rl_case *c, const char *api, const char *advice)
{
    RL_EACH_STEP(c, step)
    {
        const bool moves_data =
            step->kind == RL_STEP_SEND || step->kind == RL_STEP_PUT || step->kind == RL_STEP_GET ||
            step->kind == RL_STEP_ATOMIC ||
            (step->kind == RL_STEP_COLLECTIVE && !step->manages && step->bytes > 0);
        if (moves_data && strcmp(step->api, api) != 0)
            rl_reject(c, RL_FORBIDDEN_CALL, step, advice,
                      "%s is not of the API that this lab is about", step->name);
    }
}

void rl_require_neighbours(rl_case *c, bool ring, const char *advice)
{
    rl_forbid_data_collectives(c, advice);
    rl_forbid_one_sided(c, advice);
    RL_EACH_STEP(c, step)
    {
        const int distance = abs(step->peer - step->rank);
        if (step->kind == RL_STEP_SEND && distance > 1 && !(ring && distance == c->ranks - 1))
            rl_reject(c, RL_WRONG_TRAFFIC, step, advice,
                      "rank %d sends to rank %d, which is not its neighbour", step->rank,
                      step->peer);
    }
}

/* A write has landed once something that was ordered behind it, by a flush or a fence, is done. */
static void require_landed_at(rl_case *c, int rank, int target)
{
    const rl_step *write = NULL;
    bool ordered = false;
    for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
        if (step->peer >= 0 && step->peer != target)
            continue;
        if ((step->kind == RL_STEP_PUT || (step->kind == RL_STEP_ATOMIC && !step->fetches)) &&
            rl_is_students(step)) {
            write = step;
            ordered = false;
        }
        ordered |= step->kind == RL_STEP_FLUSH || step->kind == RL_STEP_FENCE;
        if (ordered && (step->kind == RL_STEP_FLUSH_DONE || step->kind == RL_STEP_GET_DONE ||
                        (step->kind == RL_STEP_ATOMIC_DONE && step->fetches)))
            write = NULL;
        if (step->kind == RL_STEP_COLLECTIVE && write != NULL)
            rl_reject(
                c, RL_MISSING_FLUSH, write,
                "Waiting for a write only frees its buffer, and a fence only keeps later "
                "operations behind it. To know that it has landed, flush, and wait for the flush.",
                "this write to rank %d may still be on the way when the function returns", target);
    }
}

void rl_require_landed(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        for (int target = 0; target < c->ranks; target++)
            require_landed_at(c, rank, target);
}

void rl_require_release(rl_case *c, const char *acquire, const char *release)
{
    for (int rank = 0; rank < c->ranks; rank++) {
        const rl_step *last = NULL;
        int held = 0;
        for (const rl_step *step = rl_steps(c, rank); step->kind != RL_STEP_END; step++) {
            if (is_named(step, RL_STEP_CALL, acquire)) {
                last = step;
                held++;
            }
            held -= is_named(step, RL_STEP_CALL, release);
        }
        if (held > 0)
            rl_reject(c, RL_LEAK, last,
                      "In a function that is called at every step of a simulation, this would "
                      "slowly use up the library's memory.",
                      "%s has no %s to match it", acquire, release);
    }
}
