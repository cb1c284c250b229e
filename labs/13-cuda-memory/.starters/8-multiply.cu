/*
 * Stage 13.8: tiled multiply. c = a b, where a is m x k, b is k x n and c is m x n, all row by row.
 *
 * A block is TILE x TILE threads, with a thread for each element of c. None of m, n and k need
 * be a multiple of TILE.
 *
 * The rule: at most twice the global sectors of fetching each tile once for each block that uses
 * it.
 */
#include "lab.h"

const int TILE = MULTIPLY_TILE;

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int x = threadIdx.x, y = threadIdx.y;
    const int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;

    /* Right, but every multiplication fetches both of its numbers from global memory. */
    if (row < m && column < n)
        for (int i = 0; i < k; i++)
            sum += a[row * k + i] * b[i * n + column];

    if (row < m && column < n)
        c[row * n + column] = sum;
}
