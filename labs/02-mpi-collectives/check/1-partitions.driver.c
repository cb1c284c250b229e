#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case()) {
        scatter_block(rl_ints("all (scatter)"), rl_int("n"), rl_ints("mine (scatter)"));
        gather_cyclic(rl_ints("mine (gather)"), rl_int("n"), rl_ints("all (gather)"));
    }
    return 0;
}
