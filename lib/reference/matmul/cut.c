/*
 * Stage 9.7. The work is a brick, m by n by k, and a cut gives each rank a smaller one. A brick's
 * volume is its arithmetic, the same for every cut. Its faces are its data. So the best brick is
 * nearest to a cube.
 *
 *               +--------+
 *        depth /   B    /|       A: height by depth
 *             +--------+ |       B: depth by width
 *      height |   C    |A+       C: height by width, of partial results to be summed,
 *             |        |/           and only if k is cut
 *             +--------+
 *               width
 */
#include "matmul/cut.h"

#include "matmul/box.h"

/* Of the first brick, which is the largest: the others wait for it. */
static uint64_t words_touched(int m, int n, int k, rl_cut cut, uint64_t times_for_c)
{
    const uint64_t height = (uint64_t)share_of(m, cut.m, 0).count,
                   width = (uint64_t)share_of(n, cut.n, 0).count,
                   depth = (uint64_t)share_of(k, cut.k, 0).count;
    return height * depth + depth * width + (cut.k > 1 ? times_for_c * height * width : 0);
}

/* On a tie the taller grid wins: a block of whole rows is the one that is contiguous. */
rl_grid rl_squarest_grid(int rows, int columns, int ranks)
{
    rl_cut best = {ranks, 1, 1};
    for (int across = 2; across <= ranks; across++) {
        const rl_cut cut = {ranks / across, across, 1};
        if (ranks % across == 0 &&
            words_touched(rows, columns, 1, cut, 0) < words_touched(rows, columns, 1, best, 0))
            best = cut;
    }
    return (rl_grid){best.m, best.n};
}

static rl_cut best_cut(int m, int n, int k, int ranks, rl_grid grid, uint64_t times_for_c)
{
    /*
     * With k whole, any grid but C's own would have to move the result, so only that one is tried.
     */
    rl_cut best = {grid.rows, grid.columns, 1};
    for (int layers = 2; layers <= ranks; layers++) {
        for (int across = 1; across <= ranks / layers; across++) {
            const rl_cut cut = {ranks / layers / across, across, layers};
            if (cut.m * cut.n * cut.k == ranks && words_touched(m, n, k, cut, times_for_c) <
                                                      words_touched(m, n, k, best, times_for_c))
                best = cut;
        }
    }
    return best;
}

/*
 * SRUMMA fetches A and B while it multiplies, but nothing hides the sum of the partial results. So
 * for its own use it counts them four times, which keeps k whole for a cube on up to 256 ranks.
 */
rl_cut rl_cut_for(int m, int n, int k, int ranks, rl_grid grid)
{
    return best_cut(m, n, k, ranks, grid, 4);
}

rl_cut rl_choose_cut(int m, int n, int k, int ranks)
{
    ranks = greatest(ranks, 1);
    return best_cut(m, n, k, ranks, rl_squarest_grid(m, n, ranks), 1);
}
