/* Holds one algorithm of lib/reference/cuda to the host's result. Usage: reference NAME SEED */
#include "buffer.h"
#include "host.h"

#include <limits.h>
#include <ranklab/cuda.h>
#include <string.h>

static cudaDeviceProp properties()
{
    cudaDeviceProp card;
    CUDA(cudaGetDeviceProperties(&card, 0));
    return card;
}

static void test_add(std::mt19937 &random, cudaStream_t stream)
{
    for (const size_t n : {0, 1, 255, 256, 257, 1000003}) {
        printf("n = %zu\n", n);
        const auto a = random_values<float>(random, n, -999, 999);
        auto expected = random_values<float>(random, n, -999, 999);
        const buffer<float> device_a(a), device_b(expected), sum(n);
        for (size_t i = 0; i < n; i++)
            expected[i] += a[i];
        CUDA(rl_cuda_add(device_a.device, device_b.device, sum.device, n, stream));
        REQUIRE(sum.fetch() == expected);
    }
    REQUIRE(rl_cuda_add(NULL, NULL, NULL, SIZE_MAX, stream) == cudaErrorInvalidValue);
}

/* Skipping up to three values tries every alignment. The largest size has more tiles than blocks.
 */
static void test_sum(std::mt19937 &random, cudaStream_t stream)
{
    const int largest = 200000 * properties().multiProcessorCount + 3;
    for (const size_t n : {3, 4, 5, 33, 4095, 4096, 4099, 100003, largest}) {
        const auto values = random_values<int>(random, n, INT_MIN, INT_MAX);
        const buffer<int> in(values), total(1);
        for (size_t skipped = 0; skipped <= 3; skipped++) {
            printf("n = %zu, from element %zu\n", n, skipped);
            CUDA(rl_cuda_sum(in.device + skipped, n - skipped, total.device, stream));
            REQUIRE(total.fetch()[0] == host_sum(values, skipped));
        }
    }
}

/* The tallest shapes here and below have more rows of tiles than a grid has along y. */
static void test_transpose(std::mt19937 &random, cudaStream_t stream)
{
    const int shapes[][2] = {{0, 5},   {1, 1},      {32, 32},    {33, 31},
                             {1, 999}, {517, 1030}, {2100000, 1}};
    for (const auto &shape : shapes) {
        const int rows = shape[0], columns = shape[1];
        printf("%d x %d\n", rows, columns);
        const auto values = random_values<float>(random, (size_t)rows * columns, -9999, 9999);
        const buffer<float> in(values), out(values.size());
        CUDA(rl_cuda_transpose(in.device, out.device, rows, columns, stream));
        REQUIRE(out.fetch() == host_transpose(values, rows, columns));
    }
    REQUIRE(rl_cuda_transpose(NULL, NULL, -1, 1, stream) == cudaErrorInvalidValue);
    REQUIRE(rl_cuda_transpose(NULL, NULL, INT_MAX, INT_MAX, stream) == cudaErrorInvalidValue);
}

static void test_multiply(std::mt19937 &random, cudaStream_t stream)
{
    /* With no terms to add, every element must still be written. That spares the simulator a lot.
     */
    const int terms = strstr(properties().name, "simulator") != NULL ? 0 : 1;
    const int shapes[][3] = {{0, 3, 2},    {3, 2, 0},       {1, 1, 1},          {16, 16, 16},
                             {17, 15, 33}, {130, 257, 301}, {1050000, 1, terms}};
    for (const auto &shape : shapes) {
        const int m = shape[0], n = shape[1], k = shape[2];
        printf("m = %d, n = %d, k = %d\n", m, n, k);
        const auto a = random_values<float>(random, (size_t)m * k, -9, 9);
        const auto b = random_values<float>(random, (size_t)k * n, -9, 9);
        const buffer<float> device_a(a), device_b(b), c((size_t)m * n);
        CUDA(rl_cuda_multiply(device_a.device, device_b.device, c.device, m, n, k, stream));
        REQUIRE(c.fetch() == host_multiply(a, b, m, n, k));
    }
    REQUIRE(rl_cuda_multiply(NULL, NULL, NULL, 1, 1, -1, stream) == cudaErrorInvalidValue);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(std::mt19937 &, cudaStream_t);
    } tests[] = {{"add", test_add},
                 {"sum", test_sum},
                 {"transpose", test_transpose},
                 {"multiply", test_multiply}};
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a failure follows the case that it belongs to */
    for (const auto &test : tests) {
        if (argc != 3 || strcmp(argv[1], test.name) != 0)
            continue;
        std::mt19937 random(strtoul(argv[2], NULL, 10));
        cudaStream_t stream;
        CUDA(cudaStreamCreate(&stream));
        test.run(random, stream);
        CUDA(cudaStreamDestroy(stream));
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "usage: reference add|sum|transpose|multiply SEED\n");
    return 2;
}
