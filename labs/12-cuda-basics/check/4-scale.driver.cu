#include "../lab.h"

#include <ranklab/stage_gpu.h>

int main(void)
{
    while (rl_next_case()) {
        const rl_device_floats values("values");
        scale(values.device, (float)rl_int("factor"), values.count);
        values.hand_back();
    }
    return 0;
}
