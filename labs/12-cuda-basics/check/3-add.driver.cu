#include "../lab.h"

#include <ranklab/stage.h>

static float *floats(const char *name)
{
    return (float *)rl_array(name, RL_FLOAT);
}

int main(void)
{
    while (rl_next_case())
        vector_add(floats("a"), floats("b"), floats("sum"), (int)rl_count("sum"));
    return 0;
}
