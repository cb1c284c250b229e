#include "../lab.h"
#include "common.h"

static float *floats(const char *name)
{
    return (float *)rl_array(name, RL_FLOAT);
}

int main(void)
{
    while (rl_next_case()) {
        vector_add(floats("a"), floats("b"), floats("sum"), (int)rl_count("sum"));
        note_refused_launch();
        note_memory_lost();
    }
    return 0;
}
