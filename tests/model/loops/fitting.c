/* The loops on which the costs in lib/launch/count/costs.c and cache_shape.c were chosen. */
#include "loops.h"

enum {
    SIDE = 2000,
    SMALL = 1000,
    STEPS = 1 << 24,
};

static double rows(struct arrays in)
{
    double sum = 0;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            sum += in.a[i * SIDE + j];
    return sum;
}

static double columns(struct arrays in)
{
    double sum = 0;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            sum += in.a[i * SIDE + j];
    return sum;
}

static double triad(struct arrays in)
{
    for (int i = 0; i < ROOM; i++)
        in.c[i] = in.a[i] + 3 * in.b[i];
    return in.c[7];
}

static double axpy(struct arrays in)
{
    for (int round = 0; round < STEPS / SMALL; round++)
        for (int i = 0; i < SMALL; i++)
            in.c[i] += 1e-9 * in.a[i];
    return in.c[7];
}

static double gather(struct arrays in)
{
    double sum = 0;
    for (int i = 0; i < ROOM / 4; i++)
        sum += in.a[in.random[i] % ROOM];
    return sum;
}

static void link_at_random(struct arrays in)
{
    for (uint32_t i = 0; i < ROOM; i++)
        in.c[i] = (i * 1664525 + 1013904223) % ROOM;
}

static double chase(struct arrays in)
{
    uint32_t at = 0;
    for (int i = 0; i < ROOM / 4; i++)
        at = (uint32_t)in.c[at];
    return at;
}

static double hash(struct arrays in)
{
    uint64_t state = in.random[0];
    for (int i = 0; i < STEPS; i++)
        state = (state ^ state >> 7) * 1099511628211U + i;
    return (double)state;
}

static double quadrature(struct arrays in)
{
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += 4 / (1 + (i + 0.5) / STEPS * (i + 0.5) / STEPS);
    return sum + in.a[0];
}

static double library(struct arrays in)
{
    double sum = 0;
    for (int i = 0; i < STEPS / 16; i++)
        sum += sin(in.a[i]) + exp(in.b[i]);
    return sum;
}

static double filter(struct arrays in)
{
    int kept = 0;
    for (int i = 0; i < ROOM / 2; i++)
        if (in.random[i] & 64)
            in.scratch[kept++] = i;
    return kept;
}

static double insertion(struct arrays in)
{
    enum {
        RUN = 16
    };
    for (int first = 0; first < ROOM / 8; first += RUN)
        for (int i = first; i < first + RUN; i++) {
            int j = i;
            for (; j > first && in.scratch[j - 1] > in.random[i]; j--)
                in.scratch[j] = in.scratch[j - 1];
            in.scratch[j] = in.random[i];
        }
    return in.scratch[7];
}

static double largest(struct arrays in)
{
    int best = 0;
    for (int i = 1; i < ROOM; i++)
        if (in.a[i] > in.a[best])
            best = i;
    return best;
}

static double lookup(struct arrays in)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < STEPS / 2; i++)
        sum += in.random[i * 2654435761U >> 15];
    return sum;
}

static long fibonacci(long n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static double calls(struct arrays in)
{
    return (double)fibonacci(33 + (in.a[0] < 0));
}

static double sink(struct arrays in)
{
    volatile double sum = in.a[0];
    for (int i = 0; i < STEPS / 2; i++)
        sum += i;
    return sum;
}

static double copy(struct arrays in)
{
    memcpy(in.c, in.a, ROOM * sizeof(double));
    return in.c[7];
}

int main(int count, char **words)
{
    static const struct loop loops[] = {
        {"rows", rows, NULL},       {"columns", columns, NULL},
        {"triad", triad, NULL},     {"axpy", axpy, NULL},
        {"gather", gather, NULL},   {"chase", chase, link_at_random},
        {"hash", hash, NULL},       {"quadrature", quadrature, NULL},
        {"library", library, NULL}, {"filter", filter, NULL},
        {"calls", calls, NULL},     {"sink", sink, NULL},
        {"copy", copy, NULL},       {"insertion", insertion, NULL},
        {"largest", largest, NULL}, {"lookup", lookup, NULL}};
    return time_loops(loops, sizeof loops / sizeof *loops, words + (count > 0));
}
