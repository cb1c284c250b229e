#include "../lab.h"

#include <ranklab/stage_gpu.h>

int main(void)
{
    while (rl_next_case()) {
        const rl_device_ints in("in"), sums("sums");
        sum_without_divergence<<<sums.count, THREADS>>>(in.device, sums.device, in.count);
        sums.hand_back();
    }
    return 0;
}
