# Divides 1 by the ranks in integers.
s|1.0 / many.ranks|1 / many.ranks|
