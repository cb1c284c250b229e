# Right and coalesced, with a column of the tile in one bank.
s/\[TILE \+ 1\]/[TILE]/
