# Pads the tiles, which does no harm.
s/_tile\[TILE\]\[TILE\]/_tile[TILE][TILE + 1]/g
