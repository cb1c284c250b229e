/*
 * Numbers the rounds of a case from causality alone. A send's round is one more than the latest
 * of its rank's earlier sends and receives, and a receive has the round of the send that it took.
 */
#include "judge/case.h"

struct cursor {
    rl_step *step;
    int latest;
};

/* Goes on until a receive whose send has no round yet. True if it got anywhere. */
static bool advance(struct cursor *cursor)
{
    const rl_step *start = cursor->step;
    for (rl_step *step; (step = cursor->step)->kind != RL_STEP_END; cursor->step++) {
        const rl_step *send = step->send;
        if (send != NULL && send->round == 0)
            break;
        if (step->kind == RL_STEP_SEND)
            step->round = cursor->latest + 1;
        else if (send != NULL)
            step->round = send->round;
        if (step->round > cursor->latest)
            cursor->latest = step->round;
    }
    return cursor->step != start;
}

void rl_case_count_rounds(rl_case *c)
{
    struct cursor *cursors = rl_room(c, (size_t)c->ranks, sizeof *cursors);
    for (int rank = 0; rank < c->ranks; rank++)
        cursors[rank].step = c->file->ranks[rank].steps;
    for (bool moved = true; moved;) {
        moved = false;
        for (int rank = 0; rank < c->ranks; rank++)
            moved |= advance(&cursors[rank]);
    }
}
