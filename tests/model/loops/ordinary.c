/* Ten loops to check the counting by. No cost may be chosen to suit them: fitting.c is for that. */
#include "loops.h"

static double jacobi(struct arrays in)
{
    enum {
        N = 1500
    };
    double *old = in.b, *new = in.c;
    for (int sweep = 0; sweep < 4; sweep++) {
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                new[i * N + j] = 0.25 * (old[(i - 1) * N + j] + old[(i + 1) * N + j] +
                                         old[i * N + j - 1] + old[i * N + j + 1]);
        double *spare = old;
        old = new;
        new = spare;
    }
    return old[N + 1];
}

static double product(struct arrays in)
{
    enum {
        N = 500
    };
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            double sum = 0;
            for (int k = 0; k < N; k++)
                sum += in.a[i * N + k] * in.b[k * N + j];
            in.c[i * N + j] = sum;
        }
    return in.c[N + 1];
}

static double transpose(struct arrays in)
{
    enum {
        N = 2500
    };
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            in.c[j * N + i] = in.a[i * N + j];
    return in.c[1];
}

static double mandelbrot(struct arrays in)
{
    enum {
        N = 600,
        LIMIT = 500
    };
    long total = 0;
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++) {
            const double re = 3.0 * column / N - 2, im = 3.0 * row / N - 1.5;
            double x = 0, y = 0;
            int steps = 0;
            for (; steps < LIMIT && x * x + y * y <= 4; steps++) {
                const double next = x * x - y * y + re;
                y = 2 * x * y + im;
                x = next;
            }
            total += in.scratch[row * N + column] = steps;
        }
    return (double)total;
}

static double bodies(struct arrays in)
{
    enum {
        N = 2000
    };
    const double *x = in.a, *y = x + N, *z = y + N, *mass = z + N;
    for (int i = 0; i < N; i++) {
        double force[3] = {0};
        for (int j = 0; j < N; j++) {
            const double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            const double square = dx * dx + dy * dy + dz * dz + 1e-6;
            const double pull = mass[j] / (square * sqrt(square));
            force[0] += pull * dx;
            force[1] += pull * dy;
            force[2] += pull * dz;
        }
        memcpy(&in.c[3 * i], force, sizeof force);
    }
    return in.c[1];
}

static double histogram(struct arrays in)
{
    enum {
        BINS = 1000
    };
    memset(in.scratch, 0, BINS * sizeof *in.scratch);
    for (int i = 0; i < ROOM; i++)
        in.scratch[in.random[i] % BINS]++;
    return in.scratch[1];
}

static double sieve(struct arrays in)
{
    enum {
        N = 10000000
    };
    char *is_composite = memset(in.scratch, 0, N);
    long primes = 0;
    for (long i = 2; i < N; i++) {
        if (is_composite[i])
            continue;
        primes++;
        for (long j = i * i; j < N; j += i)
            is_composite[j] = 1;
    }
    return (double)primes;
}

static void sort_part(uint32_t *keys, long low, long high)
{
    const uint32_t pivot = keys[(low + high) / 2];
    long i = low, j = high;
    while (i <= j) {
        while (keys[i] < pivot)
            i++;
        while (keys[j] > pivot)
            j--;
        if (i <= j) {
            const uint32_t spare = keys[i];
            keys[i++] = keys[j];
            keys[j--] = spare;
        }
    }
    if (low < j)
        sort_part(keys, low, j);
    if (i < high)
        sort_part(keys, i, high);
}

static double quicksort(struct arrays in)
{
    enum {
        N = 1000000
    };
    sort_part(memcpy(in.scratch, in.random, N * sizeof *in.random), 0, N - 1);
    return in.scratch[N >> 1];
}

static double sparse(struct arrays in)
{
    enum {
        ROWS = 1 << 18,
        EACH = 24
    };
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int at = row * EACH; at < (row + 1) * EACH; at++)
            sum += in.a[at] * in.b[in.random[at] % ROWS];
        in.c[row] = sum;
    }
    return in.c[1];
}

static double edits(struct arrays in)
{
    enum {
        N = 4000
    };
    const uint32_t *first = in.random, *second = first + N;
    uint32_t *above = in.scratch, *row = above + N + 1;
    for (uint32_t j = 0; j <= N; j++)
        above[j] = j;
    for (uint32_t i = 1; i <= N; i++) {
        row[0] = i;
        for (int j = 1; j <= N; j++) {
            const uint32_t changed = above[j - 1] + (first[i - 1] % 4 != second[j - 1] % 4);
            const uint32_t added = (above[j] < row[j - 1] ? above[j] : row[j - 1]) + 1;
            row[j] = changed < added ? changed : added;
        }
        uint32_t *spare = above;
        above = row;
        row = spare;
    }
    return above[N];
}

int main(int count, char **words)
{
    static const struct loop loops[] = {
        {"jacobi", jacobi, NULL},       {"product", product, NULL},
        {"transpose", transpose, NULL}, {"mandelbrot", mandelbrot, NULL},
        {"bodies", bodies, NULL},       {"histogram", histogram, NULL},
        {"sieve", sieve, NULL},         {"quicksort", quicksort, NULL},
        {"sparse", sparse, NULL},       {"edits", edits, NULL}};
    return time_loops(loops, sizeof loops / sizeof *loops, words + (count > 0));
}
