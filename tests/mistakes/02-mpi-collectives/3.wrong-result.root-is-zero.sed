# Ignores the root.
s/\(rank - root \+ size\) % size/rank/
