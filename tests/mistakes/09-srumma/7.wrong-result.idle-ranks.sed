# Accepts a cut that leaves ranks over.
s/ranks \/ \(down \* across\)\}/1}/
s/best = \{ranks, 1, 1\}/best = {1, 1, 1}/
s/cut.m \* cut.n \* cut.k != ranks/cut.m != cut.n/
