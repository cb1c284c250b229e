#include "../lab.h"

#include <ranklab/stage.h>
#include <ranklab/ucc.h>

static void use(struct team team)
{
    const int count = (int)rl_count("own"), root = rl_int("root");
    team_broadcast(team, rl_doubles("data"), count, root);
    team_largest(team, rl_doubles("own"), rl_doubles("largest"), count, root);
    team_sum(team, rl_doubles("own"), rl_doubles("sum"), count);
}

int main(void)
{
    rl_ucc ucc;
    check(rl_ucc_open(&ucc));
    while (rl_next_case()) {
        const struct team team = join_team(ucc.context, rl_ucc_oob());
        if (team.handle == NULL)
            continue;
        use(team);
        while (ucc_team_destroy(team.handle) == UCC_INPROGRESS)
            ucc_context_progress(ucc.context);
    }
    rl_ucc_close(&ucc);
    return 0;
}
