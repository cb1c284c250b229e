/*
 * Stage 13.7: transpose. `in` is rows x columns and `out` is columns x rows, both row by row.
 *
 * A block is TILE x TILE threads. Block (x, y) has the tile of `in` whose first column is
 * x * TILE and whose first row is y * TILE. Tiles at the edges hang over.
 *
 * The rules: at most twice the fewest global sectors, and 16 bank conflicts a block.
 */
#include "lab.h"

const int TILE = TRANSPOSE_TILE;

__global__ void transpose(const float *in, float *out, int rows, int columns)
{
    const int x = threadIdx.x, y = threadIdx.y;
    const int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    /* Right, but a warp's 32 writes land in 32 different rows of `out`. */
    if (top + y < rows && left + x < columns)
        out[(left + x) * rows + top + y] = in[(top + y) * columns + left + x];
}
