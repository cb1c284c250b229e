# Right, with the tree in shared memory and no shuffles.
s/mine = warp_sum\(mine\);/mine = simple_block_sum(mine); if (t == 0) sums[blockIdx.x] = mine; return;/
