# The tree stops at the last warp, which finishes with shuffles.
s/half > 0/half >= WARP/
s/^    if \(t == 0\)/int v = partial[t]; if (t < WARP) for (int o = 16; o > 0; o \/= 2) v += __shfl_down_sync(~0u, v, o);\n&/
s/= partial\[0\];/= v;/
