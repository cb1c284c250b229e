#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case())
        odd_even_sort(rl_ints("mine"), (int)rl_count("mine"));
    return 0;
}
