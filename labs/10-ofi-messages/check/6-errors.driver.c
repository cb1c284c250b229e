#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

int main(void)
{
    rl_station s;
    set_up(&s, FI_MSG);
    while (rl_next_case()) {
        /* Never freed, since an unfinished receive may still use it. */
        int *in = malloc(MAX_READINGS * sizeof *in);
        memset(in, -1, MAX_READINGS * sizeof *in);
        *rl_ints("returned") = pass_readings(&s, s.peers[(s.rank + 1) % s.size], rl_ints("out"),
                                             (int)rl_count("out"), in);
        memcpy(rl_ints("in"), in, rl_count("in") * sizeof *in);
    }
    tear_down(&s);
    return 0;
}
