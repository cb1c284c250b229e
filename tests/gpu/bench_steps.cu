/* Times the labs' solutions beside the kernels that they improve on: what each counter is worth. */
#include "../../labs/13-cuda-memory/lab.h"
#include "host.h"
#include "timer.h"

__global__ void saxpy_block(float a, const float *x, float *y, int n);
__global__ void saxpy_cyclic(float a, const float *x, float *y, int n);

/* With ONLY_STAGE, written as 1304 for 13.4, only that stage's kernels need be linked. */
#ifdef ONLY_STAGE
#define TIMES(stage) (ONLY_STAGE == (stage))
#else
#define TIMES(stage) 1
#endif

/* The side of the largest matrix. It can be set lower, to try all this on the simulator. */
#ifndef SIDE
#define SIDE 8192
#endif

static const int ELEMENTS = SIDE * SIDE, TRANSPOSE_SIDE = SIDE, MULTIPLY_SIDE = SIDE / 4;
static const int FIXED_BLOCKS = SIDE / 8; /* for the kernels that loop over their share */
static const int WARM_UPS = 3, RUNS = 21;

__global__ void sum_simply(const int *in, int *sums, int n)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    const int total = simple_block_sum(i < n ? in[i] : 0);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}

__global__ void transpose_directly(const float *in, float *out, int rows, int columns)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        out[column * rows + row] = in[row * columns + column];
}

__global__ void multiply_directly(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}

template <typename Work>
static void report(const char *name, double amount, const char *unit, Work work)
{
    std::vector<double> seconds;
    for (int run = 0; run < WARM_UPS + RUNS; run++)
        seconds.push_back(seconds_for(work));
    seconds.erase(seconds.begin(), seconds.begin() + WARM_UPS);
    printf("  %-32s %8.1f us %7.0f %s\n", name, median(seconds) * 1e6,
           amount / median(seconds) / 1e9, unit);
}

inline void time_saxpy(std::mt19937 &random, const char *name, decltype(saxpy_block) *kernel)
{
    const auto values = random_values<float>(random, ELEMENTS, 1, 999);
    const buffer<float> x(values), y(values);
    report(name, 3.0 * ELEMENTS * sizeof(float), "GB/s",
           [&] { kernel<<<FIXED_BLOCKS, THREADS>>>(1, x.device, y.device, ELEMENTS); });
    const auto result = y.fetch();
    for (int i = 0; i < ELEMENTS; i++)
        REQUIRE(result[i] == values[i] * (1 + WARM_UPS + RUNS));
}

inline void time_sum(std::mt19937 &random, const char *name, decltype(sum_simply) *kernel,
                     int blocks)
{
    const auto values = random_values<int>(random, ELEMENTS, -999, 999);
    const buffer<int> in(values), sums(blocks);
    report(name, 1.0 * ELEMENTS * sizeof(int), "GB/s",
           [&] { kernel<<<blocks, THREADS>>>(in.device, sums.device, ELEMENTS); });
    REQUIRE(host_sum(sums.fetch()) == host_sum(values));
}

inline void time_transposes(std::mt19937 &random, decltype(transpose) *tiled)
{
    const int side = TRANSPOSE_SIDE;
    const dim3 block(TRANSPOSE_TILE, TRANSPOSE_TILE), grid(side / block.x, side / block.y);
    const auto values = random_values<float>(random, side * side, 1, 9999);
    const auto expected = host_transpose(values, side, side);
    const buffer<float> in(values);
    for (const auto kernel : {transpose_directly, tiled}) {
        const buffer<float> out(values.size());
        report(kernel == tiled ? "13.7 padded tile" : "13.7 starter: no tile",
               2.0 * values.size() * sizeof(float), "GB/s",
               [&] { kernel<<<grid, block>>>(in.device, out.device, side, side); });
        REQUIRE(out.fetch() == expected);
    }
}

inline void time_multiplies(std::mt19937 &random, decltype(multiply) *tiled)
{
    const int side = MULTIPLY_SIDE;
    const dim3 block(MULTIPLY_TILE, MULTIPLY_TILE), grid(side / block.x, side / block.y);
    const auto left = random_values<float>(random, side * side, -9, 9);
    const auto right = random_values<float>(random, side * side, -9, 9);
    const auto expected = host_multiply(left, right, side, side, side);
    const buffer<float> a(left), b(right);
    for (const auto kernel : {multiply_directly, tiled}) {
        const buffer<float> c(expected.size());
        report(kernel == tiled ? "13.8 tiled" : "13.8 starter: no tiles", 2.0 * side * side * side,
               "GFLOP/s",
               [&] { kernel<<<grid, block>>>(a.device, b.device, c.device, side, side, side); });
        REQUIRE(c.fetch() == expected);
    }
}

int main(void)
{
    std::mt19937 random(std::random_device{}());
#ifndef ONLY_STAGE
    printf("The labs' kernels, median of %d runs\n", RUNS);
#endif
#if TIMES(1205)
    time_saxpy(random, "12.5 block partition", saxpy_block);
    time_saxpy(random, "12.5 cyclic partition", saxpy_cyclic);
#endif
#if TIMES(1303)
    time_sum(random, "13.3 starter: the simplest tree", sum_simply, ELEMENTS / THREADS);
    time_sum(random, "13.3 no divergence", sum_without_divergence, ELEMENTS / THREADS);
#endif
#if TIMES(1304)
    time_sum(random, "13.4 no bank conflicts", sum_without_conflicts, ELEMENTS / THREADS);
#endif
#if TIMES(1305)
    time_sum(random, "13.5 add while loading", sum_while_loading,
             ELEMENTS / THREADS / ITEMS_PER_THREAD);
#endif
#if TIMES(1306)
    time_sum(random, "13.6 warp shuffles", sum_with_shuffles, FIXED_BLOCKS);
#endif
#if TIMES(1307)
    time_transposes(random, transpose);
#endif
#if TIMES(1308)
    time_multiplies(random, multiply);
#endif
    return EXIT_SUCCESS;
}
