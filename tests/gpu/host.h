/* The plain host loops that the GPU's results are held to. */
#ifndef TESTS_GPU_HOST_H
#define TESTS_GPU_HOST_H

#include <numeric>
#include <vector>

/* Wraps round, as the GPU's sum does. */
inline int host_sum(const std::vector<int> &values, size_t from = 0)
{
    return (int)std::accumulate(values.begin() + from, values.end(), 0u);
}

inline std::vector<float> host_transpose(const std::vector<float> &in, size_t rows, size_t columns)
{
    std::vector<float> out(in.size());
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            out[column * rows + row] = in[row * columns + column];
    return out;
}

inline std::vector<float> host_multiply(const std::vector<float> &a, const std::vector<float> &b,
                                        size_t m, size_t n, size_t k)
{
    std::vector<float> c(m * n);
    for (size_t row = 0; row < m; row++)
        for (size_t i = 0; i < k; i++)
            for (size_t column = 0; column < n; column++)
                c[row * n + column] += a[row * k + i] * b[i * n + column];
    return c;
}

#endif
