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
    /* Your code goes here. */
}

void mirror(const float *in, float *out, int width, int height)
{
    /* Your code goes here. */
}
