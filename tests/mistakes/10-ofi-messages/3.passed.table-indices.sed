# Counts on a table to number its entries from 0.
s/&s->peers\[rank\], 0, NULL\) != 1\)/NULL, 0, NULL) == 1) s->peers[rank] = rank; else/
