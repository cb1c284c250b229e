#include "../lab.h"
#include "common.h"

int main(void)
{
    while (rl_next_case()) {
        const rl_device_floats in("in"), out("out");
        mirror(in.device, out.device, rl_int("width"), rl_int("height"));
        note_refused_launch();
        out.hand_back();
    }
    return 0;
}
