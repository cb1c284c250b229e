#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case())
        tree_broadcast(rl_ints("data"), (int)rl_count("data"), rl_int("root"));
    return 0;
}
