/*
 * Stage 9.7: which dimensions to cut. Return the cut into `ranks` bricks for which a rank touches
 * the fewest words; of several as good, any. In the check, every cut divides its dimension.
 * The library's SRUMMA then multiplies with your cut.
 */
#include "lab.h"
//> begin

static double words_touched(int m, int n, int k, struct cut cut)
{
    const double height = (double)m / cut.m, width = (double)n / cut.n, depth = (double)k / cut.k;
    return height * depth + depth * width + (cut.k > 1 ? height * width : 0);
}
//> end

struct cut choose_cut(int m, int n, int k, int ranks)
{
    //> begin
    struct cut best = {ranks, 1, 1};
    for (int down = 1; down <= ranks; down++) {
        for (int across = 1; down * across <= ranks; across++) {
            const struct cut cut = {down, across, ranks / (down * across)};
            if (cut.m * cut.n * cut.k != ranks)
                continue;
            if (words_touched(m, n, k, cut) < words_touched(m, n, k, best))
                best = cut;
        }
    }
    return best;
    //| /* Your code goes here. This always cuts the rows. */
    //| return (struct cut){.m = ranks, .n = 1, .k = 1};
    //> end
}
