#include "../lab.h"

#include <ranklab/stage_gpu.h>

int main(void)
{
    while (rl_next_case()) {
        const rl_device_ints in("in"), out("out");
        window_sums<<<rl_blocks_for(out.count, THREADS), THREADS>>>(in.device, out.device,
                                                                    out.count);
        out.hand_back();
    }
    return 0;
}
