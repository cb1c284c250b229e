# Spreads a column over the banks by exclusive or, with no padding.
s/\[TILE \+ 1\]/[TILE]/
s/tile\[y\]\[x\]/tile[y][x ^ y]/
s/tile\[x\]\[y\]/tile[x][y ^ x]/
