#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case())
        allreduce_by_nodes(rl_doubles("data"), (int)rl_count("data"), rl_ints("node_of"));
    return 0;
}
