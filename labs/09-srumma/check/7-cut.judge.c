#include <ranklab/judge.h>

enum dimension {
    M,
    N,
    K,
    DIMENSIONS
};

/* Multiples of 24, which every cut of these ranks divides. */
static const int shapes[][DIMENSIONS] = {
    {384, 24, 24}, {24, 384, 24}, {24, 24, 384}, {192, 144, 24}, {96, 96, 120}};

void rl_judge_prepare(rl_case *c)
{
    const int *sides = shapes[c->size];
    rl_describe(c, "m = %d, n = %d, k = %d", sides[M], sides[N], sides[K]);
    rl_tell_all(c, "m", sides[M]);
    rl_tell_all(c, "n", sides[N]);
    rl_tell_all(c, "k", sides[K]);
    for (int rank = 0; rank < c->ranks; rank++)
        rl_give(c, rank, "cut", RL_INT, DIMENSIONS);
    rl_hide(c, "cut");
}

static int words_of(const int *sides, const int *cut)
{
    const int height = sides[M] / cut[M], width = sides[N] / cut[N], depth = sides[K] / cut[K];
    return height * depth + depth * width + (cut[K] > 1 ? height * width : 0);
}

static void assess_cut(rl_case *c, const int *cut)
{
    const int *sides = shapes[c->size];
    if (cut[M] < 1 || cut[N] < 1 || cut[K] < 1 || (double)cut[M] * cut[N] * cut[K] != c->ranks) {
        rl_reject(c, RL_WRONG_RESULT, NULL,
                  "Every rank gets one brick, so the three multiply to `ranks`.",
                  "a cut of %d by %d by %d does not make %d bricks", cut[M], cut[N], cut[K],
                  c->ranks);
        return;
    }
    int best[DIMENSIONS] = {cut[M], cut[N], cut[K]};
    for (int i = 0; i < c->ranks * c->ranks; i++) {
        const int m = 1 + i / c->ranks, n = 1 + i % c->ranks;
        const int tried[DIMENSIONS] = {m, n, c->ranks / (m * n)};
        if (c->ranks % (m * n) != 0 || words_of(sides, tried) >= words_of(sides, best))
            continue;
        for (enum dimension d = M; d < DIMENSIONS; d++)
            best[d] = tried[d];
    }
    if (words_of(sides, best) < words_of(sides, cut))
        rl_reject(
            c, RL_WRONG_TRAFFIC, NULL,
            "The product is right, but another cut has smaller faces. The face of C counts "
            "only when k is cut.",
            "with a cut of %d by %d by %d a rank touches %d words; with %d by %d by %d, only %d",
            cut[M], cut[N], cut[K], words_of(sides, cut), best[M], best[N], best[K],
            words_of(sides, best));
}

void rl_judge_assess(rl_case *c)
{
    for (int rank = 0; rank < c->ranks; rank++)
        assess_cut(c, rl_answer(c, rank, "cut"));
}
