#include <ranklab/judge.h>

#include "fit.h"

enum {
    MOST_SAMPLES = 10
};

/* The answers are scaled up, since an error is measured against 1 where the value is smaller. */
void rl_judge_prepare(rl_case *c)
{
    const int count = c->size;
    double t_s = rl_random_int(&c->random, 1000, 5000) * 1e-9;
    double t_w = rl_random_int(&c->random, 40, 400) * 1e-12;
    double *bytes = rl_room(c, count, sizeof *bytes), *seconds = rl_room(c, count, sizeof *seconds);
    for (int i = 0; i < count; i++) {
        const double noise = 0.9 + 0.2 * rl_random_unit(&c->random);
        bytes[i] = 8 << 18 * i / (count - 1);
        seconds[i] = (t_s + bytes[i] * t_w) * noise;
    }
    fit_line(bytes, seconds, count, &t_s, &t_w);
    rl_describe(c, "%d samples", count);
    rl_tolerate(c, 1e-6);
    rl_tell_all(c, "is_last", count >= MOST_SAMPLES);
    rl_give_doubles(c, 0, "bytes", bytes, count);
    rl_give_doubles(c, 0, "seconds", seconds, count);
    rl_want_doubles(c, 0, "t_w * 1e12", &(double){t_w * 1e12}, 1);
    rl_want_doubles(c, 0, "t_s * 1e6", &(double){t_s * 1e6}, 1);
}
