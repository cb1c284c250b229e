#include "../lab.h"

#include <ranklab/stage_gpu.h>

int main(void)
{
    while (rl_next_case()) {
        const rl_device_floats x("x"), y("y");
        saxpy_cyclic<<<rl_int("blocks"), rl_int("threads")>>>((float)rl_int("a"), x.device,
                                                              y.device, y.count);
        y.hand_back();
    }
    return 0;
}
