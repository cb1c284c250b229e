#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case()) {
        const struct sample one = {1, *rl_doubles("one.seconds")};
        const struct sample many = {rl_int("many.ranks"), *rl_doubles("many.seconds")};
        *rl_doubles("speed_up") = speed_up(one, many);
        *rl_doubles("efficiency") = efficiency(one, many);
        *rl_doubles("amdahl") = amdahl(*rl_doubles("serial"), many.ranks);
        *rl_doubles("gustafson") = gustafson(*rl_doubles("serial"), many.ranks);
        *rl_doubles("serial_fraction") = serial_fraction(one, many);
    }
    return 0;
}
