#include "../lab.h"
#include "common.h"

#include <ranklab/stage.h>

void hit(int *ball, int count)
{
    RL_STEP();
    const int spin = rl_int("spin");
    for (int i = 0; i < count; i++)
        ball[i] = after_hit(ball[i] % 9973, spin);
}

int main(void)
{
    while (rl_next_case())
        ping_pong(rl_ints("ball"), rl_int("count"), rl_int("rallies"));
    return 0;
}
