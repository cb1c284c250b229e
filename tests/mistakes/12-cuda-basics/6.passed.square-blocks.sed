# Blocks of 16 x 16.
s/block\(32, 8\)/block(16, 16)/
