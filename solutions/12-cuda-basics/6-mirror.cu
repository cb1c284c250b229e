/*
 * Stage 12.6: a 2-D grid. Flip an image left to right, with a thread for each pixel.
 *
 *     in    a b c        out    c b a        width 3, height 2
 *           d e f               f e d
 *
 * Both images are in DEVICE memory, row by row: a pixel is at [row * width + column].
 * The rules: a two-dimensional launch, in which a warp's threads lie along a row.
 */
#include "lab.h"

__global__ void mirror_pixels(const float *in, float *out, int width, int height)
{
    //> begin
    /* A warp is made of threads with consecutive x, so x must be what runs along a row. */
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height)
        out[row * width + column] = in[row * width + width - 1 - column];
    //| /* Your code goes here. */
    //> end
}

void mirror(const float *in, float *out, int width, int height)
{
    //> begin
    const dim3 block(32, 8);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    mirror_pixels<<<grid, block>>>(in, out, width, height);
    //| /* Your code goes here. */
    //> end
}
