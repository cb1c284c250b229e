# Begins with an odd phase.
s/% 2 == 0/% 2 == 1/
