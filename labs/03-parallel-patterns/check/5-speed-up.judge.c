#include <ranklab/judge.h>

static void give(rl_case *c, const char *name, double value)
{
    rl_give_doubles(c, 0, name, &value, 1);
}

static void want(rl_case *c, const char *name, double value)
{
    rl_want_doubles(c, 0, name, &value, 1);
}

/* The samples are made from a serial fraction, which the student's function must find again. */
void rl_judge_prepare(rl_case *c)
{
    const int ranks = c->size;
    const double hidden = rl_random_int(&c->random, 1, 40) / 100.0;
    const double serial = rl_random_int(&c->random, 1, 40) / 100.0;
    const double one = rl_random_int(&c->random, 20, 200);
    const double many = one * hidden + one * (1 - hidden) / ranks;
    rl_describe(c, "samples from 1 and %d ranks", ranks);
    rl_tolerate(c, 1e-5);
    give(c, "one.seconds", one);
    give(c, "many.seconds", many);
    rl_give_ints(c, 0, "many.ranks", &ranks, 1);
    give(c, "serial", serial);
    want(c, "speed_up", one / many);
    want(c, "efficiency", one / (many * ranks));
    want(c, "amdahl", ranks / (1 + serial * (ranks - 1)));
    want(c, "gustafson", ranks - serial * (ranks - 1));
    want(c, "serial_fraction", hidden);
}
