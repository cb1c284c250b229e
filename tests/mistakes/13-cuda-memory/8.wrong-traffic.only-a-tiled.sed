# Right, but b still comes from global memory.
s/sum \+= a_tile\[y\]\[i\] \* b_tile\[i\]\[x\]/if (start + i < k \&\& column < n) sum += a_tile[y][i] * b[(start + i) * n + column]/
