#include "common.h"

int main(void)
{
    while (rl_next_case()) {
        const struct problem problem = given_problem();
        *rl_ints("count") = list_tasks(&problem, (struct task *)rl_ints("tasks"));
    }
    return 0;
}
