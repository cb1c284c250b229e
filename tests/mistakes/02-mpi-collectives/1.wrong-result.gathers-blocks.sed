# Leaves the gathered shares end to end.
s/by_rank\[offsets.*\];/by_rank[i];/
