# Rank 2 joins in as if it were rank 1.
s/else if \(rank == 1\)/else/
