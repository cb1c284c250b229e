# Right, but x runs down a column when the tiles are loaded.
s/a_tile\[y\]\[x\] = .*/a_tile[x][y] = row - y + x < m \&\& start + y < k ? a[(row - y + x) * k + start + y] : 0;/
s/b_tile\[y\]\[x\] = .*/b_tile[x][y] = start + x < k \&\& column - x + y < n ? b[(start + x) * n + column - x + y] : 0;/
