#include <ranklab/judge.h>

enum {
    MOST_RANKS = 1000
};

static void give(rl_case *c, const char *name, int value)
{
    rl_give_ints(c, 0, name, &value, 1);
}

/* In microseconds, since an error is measured against 1 where the value is smaller. */
static void want(rl_case *c, const char *name, double seconds)
{
    rl_want_doubles(c, 0, name, &(double){seconds * 1e6}, 1);
}

void rl_judge_prepare(rl_case *c)
{
    const double t_s = rl_random_int(&c->random, 10, 50) * 1e-7;
    const double t_w = rl_random_int(&c->random, 4, 40) * 1e-11;
    const int pieces = rl_random_int(&c->random, 2, 50), side = rl_random_int(&c->random, 3, 32);
    const int bytes = pieces * rl_random_int(&c->random, 100, 9000);
    const int edge = rl_random_int(&c->random, 10, 500), n = edge * side;
    int rounds = 0;
    while (1 << rounds < c->size)
        rounds++;
    rl_describe(c, "predictions for ranks = %d", c->size);
    rl_tolerate(c, 1e-6);
    rl_tell_all(c, "is_last", c->size >= MOST_RANKS);
    rl_give_doubles(c, 0, "t_s", &t_s, 1);
    rl_give_doubles(c, 0, "t_w", &t_w, 1);
    give(c, "bytes", bytes);
    give(c, "pieces", pieces);
    give(c, "ranks", c->size);
    give(c, "n", n);
    give(c, "side", side);
    want(c, "swap_time * 1e6", pieces * t_s + bytes * t_w);
    want(c, "broadcast_time * 1e6", rounds * t_s + rounds * t_w * bytes);
    want(c, "strips_time * 1e6", 2 * t_s + 16 * t_w * n);
    want(c, "blocks_time * 1e6", 4 * t_s + 32 * t_w * edge);
}
