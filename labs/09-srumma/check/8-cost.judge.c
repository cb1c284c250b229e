#include <ranklab/judge.h>

/* Overlap hides the transfers in one, cannot in the next, and n squared overflows an int in the
 * last. */
static const struct example {
    int n, p, q;
    bool overlaps;
    double gigabytes_a_second;
} examples[] = {{1000, 1, 1, false, 1},
                {1000, 2, 1, false, 1},
                {4000, 2, 5, true, 10},
                {1000, 8, 4, true, 0.1},
                {102400, 32, 64, false, 5}};

enum {
    EXAMPLES = sizeof examples / sizeof *examples
};

void rl_judge_prepare(rl_case *c)
{
    const struct example e = examples[c->size];
    const double t_s = 1e-6 * rl_random_int(&c->random, 1, 50), t_w = 1e-9 / e.gigabytes_a_second,
                 flops = 1e9 * rl_random_int(&c->random, 10, 60);
    const double n = e.n, ranks = e.p * e.q, blocks = e.p + e.q - 2;
    const double compute = 2 * n * n * n / ranks / flops, wire = blocks * 8 * n * n / ranks * t_w;
    const double gets = 2 * blocks * t_s + wire;
    const double by_get = !e.overlaps ? compute + gets : compute > gets ? compute : gets;
    const double by_messages = compute + 3 * blocks * t_s + wire;
    rl_describe(c, "n = %d, p = %d, q = %d, overlaps = %s", e.n, e.p, e.q,
                e.overlaps ? "true" : "false");
    rl_tell_all(c, "n", e.n);
    rl_tell_all(c, "p", e.p);
    rl_tell_all(c, "q", e.q);
    rl_tell_all(c, "overlaps", e.overlaps);
    rl_tell_all(c, "measure", c->size == EXAMPLES - 1);
    for (int rank = 0; rank < c->ranks; rank++) {
        rl_give_doubles(c, rank, "t_s, t_w, flops", (const double[]){t_s, t_w, flops}, 3);
        rl_want_doubles(c, rank, "compute", &compute, 1);
        rl_want_doubles(c, rank, "by_get", &by_get, 1);
        rl_want_doubles(c, rank, "by_messages", &by_messages, 1);
    }
}
