#include "../lab.h"
#include "common.h"

int main(void)
{
    while (rl_next_case()) {
        const rl_device_floats values("values");
        scale(values.device, (float)rl_int("factor"), values.count);
        note_refused_launch();
        values.hand_back();
    }
    return 0;
}
