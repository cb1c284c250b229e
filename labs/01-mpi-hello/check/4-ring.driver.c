#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case())
        *rl_ints("sum") = ring_sum(rl_int("value"));
    return 0;
}
