# Tries only grids.
s/cut.m \* cut.n \* cut.k != ranks/cut.m * cut.n != ranks/
