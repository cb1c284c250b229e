#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

/* The last topic comes first, so that tags have to do the sorting. */
static void take_all(rl_station *s, const int *topics, int count)
{
    for (int i = count - 1; i >= 0; i--) {
        for (int taken = 1; taken < s->size; taken++) {
            int sender = -1;
            const int value = take_letter(s, topics[i], &sender);
            if (sender >= 1 && sender < s->size)
                rl_ints("letters")[i * (s->size - 1) + sender - 1] = value;
            else
                *rl_ints("senders exist") = 0;
        }
    }
}

int main(void)
{
    rl_station s;
    set_up(&s, FI_MSG | FI_TAGGED);
    while (rl_next_case()) {
        const int *topics = rl_ints("topics"), count = (int)rl_count("topics");
        if (s.rank == 0) {
            *rl_ints("senders exist") = 1;
            take_all(&s, topics, count);
        }
        for (int i = 0; s.rank != 0 && i < count; i++)
            post_letter(&s, s.peers[0], topics[i], rl_ints("values")[i]);
    }
    tear_down(&s);
    return 0;
}
