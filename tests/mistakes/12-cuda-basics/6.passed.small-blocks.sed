# Blocks of 8 x 8.
s/block\(32, 8\)/block(8, 8)/
