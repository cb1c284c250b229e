# Thread 0 adds up the eight warps' sums in a loop.
s/if \(t < WARP\)/if (t == 0)/
s/const int total = .*/int total = 0; for (int w = 0; w < THREADS \/ WARP; w++) total += of_warp[w];/
