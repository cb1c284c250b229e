# Only the guard is mended.
s/<<<blocks, threads>>>/<<<threads, blocks>>>/
