#include "../lab.h"

#include <ranklab/stage.h>

int main(void)
{
    while (rl_next_case()) {
        put_each(rl_ints("table (put)"), rl_int("n"), rl_ints("places (put)"),
                 rl_ints("values (put)"), (int)rl_count("places (put)"));
        get_each(rl_ints("table (get)"), rl_int("n"), rl_ints("places (get)"),
                 rl_ints("values (get)"), (int)rl_count("places (get)"));
    }
    return 0;
}
