#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case())
        allreduce_doubling(rl_doubles("data"), (int)rl_count("data"));
    return 0;
}
