#include "../lab.h"

#include <ranklab/stage.h>

#include "common.h"

/* The last place counts calls for jobs that do not exist. */
uint64_t do_job(uint64_t job)
{
    RL_STEP();
    const size_t jobs = rl_count("results");
    rl_ints("times done")[job < jobs ? job : jobs]++;
    return job < jobs ? (uint64_t)rl_ints("results")[job] : 0;
}

int main(void)
{
    rl_station s;
    set_up(&s, FI_ATOMIC, FI_DELIVERY_COMPLETE);
    while (rl_next_case()) {
        struct board *board = calloc(1, sizeof *board);
        struct remote boards[MAX_RANKS];
        struct fid_mr *mr = expose(&s, board, s.rank == 0 ? sizeof *board : 0, boards);
        memset(rl_ints("times done"), 0, rl_count("times done") * sizeof(int));
        work_off(&s, boards[0], rl_count("results"));
        withdraw(mr);
        if (s.rank == 0)
            *(uint64_t *)rl_array("total", RL_INT64) = board->total;
        free(board);
    }
    tear_down(&s);
    return 0;
}
