#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case())
        centre(rl_doubles("samples"), (int)rl_count("samples"), rl_doubles("peak"));
    return 0;
}
